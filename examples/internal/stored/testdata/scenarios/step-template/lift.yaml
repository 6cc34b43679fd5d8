apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
status:
  workflow: {suspend: false}
