# Two pods under the lifecycle. A load balancer sends traffic to web-0, and says so
# with a finalizer.
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  namespace: shop
  labels:
    kusionstack.io/control: "true"
  finalizers:
    - prot.podopslifecycle.kusionstack.io/balancer
spec:
  readinessGates:
    - conditionType: pod.kusionstack.io/service-ready
  containers:
    - name: app
      image: registry.example/shop/web:1.0
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  labels:
    kusionstack.io/control: "true"
spec:
  readinessGates:
    - conditionType: pod.kusionstack.io/service-ready
  containers:
    - name: app
      image: registry.example/shop/web:1.0
