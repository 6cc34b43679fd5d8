# Swap the third for a new pod, and delete the job an hour later.
apiVersion: apps.kusionstack.io/v1alpha1
kind: OperationJob
metadata:
  name: swap
  namespace: shop
spec:
  action: Replace
  TTLSecondsAfterFinished: 3600
  targets:
    - name: cart-2
