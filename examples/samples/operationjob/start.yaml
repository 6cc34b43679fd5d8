# Three pods, of which one at a time may be out of service.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata:
  name: cart
  namespace: shop
spec:
  replicas: 3
  namingStrategy:
    podNamingSuffixPolicy: PersistentSequence
  selector:
    matchLabels:
      app: cart
  template:
    metadata:
      labels:
        app: cart
    spec:
      containers:
        - name: app
          image: example.com/shop/cart:1.0
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodTransitionRule
metadata:
  name: one-at-a-time
  namespace: shop
spec:
  selector:
    matchLabels:
      app: cart
  rules:
    - name: budget
      availablePolicy:
        maxUnavailableValue: 1
