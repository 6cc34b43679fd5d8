# A template has applied an object, been answered and deleted the object, and is suspended.
# Before it, a deploy step has replicated one component and referred to the object of another.
apiVersion: core.oam.dev/v1beta1
kind: WorkflowStepDefinition
metadata: {name: announce, namespace: vela-system}
spec:
  schematic:
    cue:
      template: |
        import "vela/op"
        map: {apiVersion: "v1", kind: "ConfigMap", metadata: namespace: context.namespace}
        draft: op.#Apply & {value: map & {metadata: name: "draft"}}
        call: op.#HTTPPost & {url: "https://hooks.example.com"}
        clean: op.#Delete & {value: map & {metadata: name: "draft"}}
        gate: op.#Suspend
        final: op.#Apply & {value: map & {metadata: name: "final", data: answer: call.response.body}}
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: settings, namespace: vela-system}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      template: 'output: {apiVersion: "v1", kind: "ConfigMap", data: key: context.replicaKey}'
---
apiVersion: v1
kind: ConfigMap
metadata: {name: original, namespace: shop}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components:
    - {name: shard, type: settings}
    - {name: original, type: ref-objects, properties: {objects: [{resource: configmap}]}}
  policies:
    - {name: shards, type: replication, properties: {keys: [a, b], selector: [shard]}}
  workflow:
    steps:
      - {name: deploy, type: deploy, properties: {policies: [shards]}}
      - {name: announce, type: announce}
