# Two sets on a small node. The container of db restarts for a resize.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  allocatable: {cpu: "3", memory: 8Gi, pods: "10"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 100m}}}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: db, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers:
      - name: db
        image: example.com/db:1
        resources: {requests: {cpu: "1"}}
        resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
