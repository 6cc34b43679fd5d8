# Four replicas, rolled in two batches.
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: worker, namespace: vela-system}
spec:
  workload:
    definition: {apiVersion: apps/v1, kind: Deployment}
  schematic:
    cue:
      template: |
        parameter: {image: string, peer: *"" | string}
        output: {
          apiVersion: "apps/v1"
          kind:       "Deployment"
          spec: selector: matchLabels: app: context.name
          spec: template: metadata: labels: app: context.name
          spec: template: spec: containers: [{name: "app", image: parameter.image, args: [parameter.peer]}]
        }
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components: [{name: web, type: worker, properties: {image: "example.com/web:1"}}]
  rolloutPlan: {targetSize: 4, numBatches: 2}
