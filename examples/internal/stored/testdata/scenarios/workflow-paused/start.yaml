# A run is paused in a timed step for the second time, with the first pause on record.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components: []
  workflow:
    steps:
      - {name: soak, type: suspend, properties: {duration: 30h}}
      - name: announce
        type: apply-object
        properties:
          value: {apiVersion: v1, kind: ConfigMap, metadata: {name: soaked, namespace: shop}}
---
# Its shorter steps move the clock.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: clock, namespace: shop}
spec:
  components: []
