# The kubelet falls silent, which holds an update in place, a replace pair, a scale-in and a recreation.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  conditions: [{type: Ready, status: "Unknown"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: db, namespace: shop}
spec:
  updateStrategy: {rollingUpdate: {byPartition: {partition: 1}}}
  template:
    spec:
      containers: [{name: app, image: "example.com/db:2"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers: [{name: app, image: "example.com/web:2"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: cache, namespace: shop}
spec: {replicas: 0}
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: queue-with-a-name-so-long-that-those-of-its-pods-must-be-short, namespace: shop}
spec:
  template:
    spec:
      containers: [{name: app, image: "example.com/queue:2"}]
