# Two sets, of which admission will refuse an update and a new pod.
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
      containers: [{name: app, image: "example.com/web:1"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: queue, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      containers: [{name: app, image: "example.com/queue:1"}]
