# Three pods, of which a rule lets one at a time be out of service.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata:
  name: web
  namespace: shop
spec:
  replicas: 3
  namingStrategy:
    podNamingSuffixPolicy: PersistentSequence
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      containers:
        - name: app
          image: registry.example/shop/web:1.0
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodTransitionRule
metadata:
  name: pace
  namespace: shop
spec:
  selector:
    matchLabels:
      app: web
  rules:
    - name: one-at-a-time
      availablePolicy:
        maxUnavailableValue: 1
