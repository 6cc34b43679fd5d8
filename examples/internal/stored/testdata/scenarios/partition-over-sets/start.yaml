# A decoration over two sets.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: cart, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      containers: [{name: app, image: "example.com/cart:1"}]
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
      containers: [{name: app, image: "example.com/web:1"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata: {name: logs, namespace: shop}
spec:
  selector: {}
  template:
    containers: [{name: shipper, image: "example.com/shipper:1"}]
