# Two Applications suspend: store after a step with an output, and front before it meets
# a Deployment that is not its own.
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
kind: TraitDefinition
metadata: {name: notes, namespace: vela-system}
spec:
  schematic:
    cue:
      template: |
        outputs: "read me": {apiVersion: "v1", kind: "ConfigMap", data: about: context.name}
---
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: unused-with-a-name-that-is-too-long-for-a-label-or-for-the-key-of-one, namespace: vela-system}
spec:
  schematic:
    cue: {template: "patch: {}"}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "example.com/web:0"}]
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components:
    - {name: db, type: worker, properties: {image: "example.com/db:1"}, traits: [{type: notes}]}
    - {name: mailer, type: worker, properties: {image: "example.com/mailer:1"}}
  workflow:
    steps:
      - name: db
        type: apply-component
        properties: {component: db}
        inputs: [{from: context.name, parameterKey: peer}]
        outputs: [{name: address, valueFrom: output.metadata.name}]
      - {name: approve, type: suspend}
      - name: mailer
        type: apply-component
        properties: {component: mailer}
        inputs: [{from: address, parameterKey: peer}]
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: front, namespace: shop}
spec:
  components: [{name: web, type: worker, properties: {image: "example.com/web:1"}}]
  workflow:
    steps:
      - name: web
        type: deploy
        properties: {auto: false}
        retry: {limit: 5, interval: 1m}
---
# An overridden component is recorded with the namespace that its placement forces.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: annex, namespace: shop}
spec:
  components: [{name: report, type: worker, properties: {image: "example.com/report:1"}}]
  policies:
    - {name: aside, type: topology, properties: {clusters: [local], namespace: annex}}
    - {name: peer, type: override, properties: {components: [{name: report, properties: {peer: db}}]}}
