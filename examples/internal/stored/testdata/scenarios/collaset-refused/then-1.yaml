# The image of web is refused, and so is the successor of the pod of queue.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers: [{name: app, image: "example.com/banned"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: queue, namespace: shop}
spec:
  scaleStrategy: {podToDelete: [queue-0]}
