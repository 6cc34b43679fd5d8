apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: store
  namespace: shop
  annotations: {kubeplan.io/paused: "true"}
