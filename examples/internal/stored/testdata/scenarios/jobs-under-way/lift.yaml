# The kubelet is back, and the load balancer comes. The job swap gives up, but must leave the
# label, so the replace goes on.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: OperationJob
metadata: {name: swap, namespace: shop}
spec: {activeDeadlineSeconds: 1}
---
apiVersion: v1
kind: Pod
metadata: {name: unlisted, namespace: shop, finalizers: [prot.podopslifecycle.kusionstack.io/balancer]}
