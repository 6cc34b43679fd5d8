# The kubelet of node-a falls silent, which holds a restart and a replace. The label on cart-1
# is older than its job. The pod unlisted is restarted, but does not come into service.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  conditions: [{type: Ready, status: "Unknown"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: OperationJob
metadata: {name: bounce-with-a-name-that-is-too-long-for-a-label-or-for-the-key-of-one, namespace: shop}
spec:
  action: Restart
  targets: [{name: cart-0}, {name: unlisted}]
---
apiVersion: v1
kind: Pod
metadata: {name: cart-1, namespace: shop, labels: {podopslifecycle.kusionstack.io/to-replace: "true"}}
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: OperationJob
metadata: {name: swap, namespace: shop}
spec:
  action: Replace
  targets: [{name: cart-1}]
