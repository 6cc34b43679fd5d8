# front is resumed, fails, and tries again each minute.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: front, namespace: shop}
status:
  workflow: {suspend: false}
