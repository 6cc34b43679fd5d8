# A decoration that adds a sidecar and clears the affinity of two pods.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: cart, namespace: shop}
spec:
  replicas: 2
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      containers: [{name: app, image: "example.com/cart:1"}]
      affinity:
        nodeAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - {weight: 1, preference: {matchExpressions: [{key: fast, operator: Exists}]}}
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata: {name: logs, namespace: shop}
spec:
  selector: {matchLabels: {app: cart}}
  template:
    affinity: {overrideAffinity: {}}
    containers: [{name: shipper, image: "example.com/shipper:1"}]
