# Three web servers, of which only one may be out of service at a time.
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
        - name: server
          image: example.com/web:1.0
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodTransitionRule
metadata:
  name: web
  namespace: shop
spec:
  selector:
    matchLabels:
      app: web
  rules:
    - name: one-at-a-time
      availablePolicy:
        maxUnavailableValue: 1
