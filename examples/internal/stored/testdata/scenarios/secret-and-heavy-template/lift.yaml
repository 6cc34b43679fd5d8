# The Secret drifts, and the heavy Application is mended.
apiVersion: v1
kind: Secret
metadata: {name: login, namespace: shop}
data: {password: b3RoZXI=}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: heavy, namespace: shop}
spec:
  components: [{name: filler, type: filler, properties: {huge: false}}]
