# Ask for both to be deleted gracefully. web-1 is drained and goes; web-0 waits for
# its load balancer.
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  namespace: shop
  labels:
    podopslifecycle.kusionstack.io/to-delete: "true"
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  labels:
    podopslifecycle.kusionstack.io/to-delete: "true"
