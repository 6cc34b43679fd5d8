# One Application applies a Secret. The test has the other's template run out of memory.
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: login, namespace: shop}
spec:
  workload: {definition: {apiVersion: v1, kind: Secret}}
  schematic:
    cue:
      template: |
        output: {apiVersion: "v1", kind: "Secret", data: password: parameter.password}
        parameter: password: string
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components: [{name: login, type: login, properties: {password: c2VzYW1l}}]
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: filler, namespace: shop}
spec:
  workload: {definition: {apiVersion: v1, kind: ConfigMap}}
  schematic:
    cue:
      template: |
        output: {apiVersion: "v1", kind: "ConfigMap", data: huge: "\(parameter.huge)"}
        parameter: huge: bool
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: heavy, namespace: shop}
spec:
  components: [{name: filler, type: filler, properties: {huge: true}}]
