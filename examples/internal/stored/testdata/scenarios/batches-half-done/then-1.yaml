# A new image stops after the first batch.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components: [{name: web, type: worker, properties: {image: "example.com/web:2"}}]
  rolloutPlan: {batchPartition: 0}
