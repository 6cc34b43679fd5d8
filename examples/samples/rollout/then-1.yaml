# A merge patch: roll out 1.1, but keep one pod on 1.0.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata:
  name: web
  namespace: shop
spec:
  updateStrategy:
    rollingUpdate:
      byPartition:
        partition: 1
  template:
    spec:
      containers:
        - name: server
          image: example.com/web:1.1
