# A set, and a log shipper that another team adds to its pods.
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
kind: PodDecoration
metadata:
  name: logs
  namespace: shop
spec:
  selector:
    matchLabels:
      app: cart
  template:
    containers:
      - name: shipper
        image: example.com/ops/shipper:2.0
        injectPolicy: AfterPrimaryContainer
        volumeMounts:
          - name: logs
            mountPath: /logs
    primaryContainers:
      - targetPolicy: All
        volumeMounts:
          - name: logs
            mountPath: /var/log/app
    volumes:
      - name: logs
        emptyDir: {}
