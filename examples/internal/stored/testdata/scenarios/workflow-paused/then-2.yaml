apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: store
  namespace: shop
  annotations: {kubeplan.io/paused: "false"}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: clock, namespace: shop}
spec:
  workflow:
    steps: [{name: wait, type: suspend, properties: {duration: 11h}}]
