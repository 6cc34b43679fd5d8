# Restart two pods, each ten seconds after its traffic is off.
apiVersion: apps.kusionstack.io/v1alpha1
kind: OperationJob
metadata:
  name: bounce
  namespace: shop
spec:
  action: Restart
  operationDelaySeconds: 10
  targets:
    - name: cart-0
    - name: cart-1
