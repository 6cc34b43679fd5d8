# Try a new shipper on one pod. Only an image changes, so the pod is kept.
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata:
  name: logs
  namespace: shop
spec:
  updateStrategy:
    rollingUpdate:
      partition: 1
  template:
    containers:
      - name: shipper
        image: example.com/ops/shipper:2.1
        injectPolicy: AfterPrimaryContainer
        volumeMounts:
          - name: logs
            mountPath: /logs
