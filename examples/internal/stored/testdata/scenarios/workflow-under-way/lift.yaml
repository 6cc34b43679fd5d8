# store is resumed, and front is given the Deployment.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
status:
  workflow: {suspend: false}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, labels: {app.oam.dev/name: front, app.oam.dev/namespace: shop}}
