# The second may go.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  rolloutPlan: {batchPartition: null}
