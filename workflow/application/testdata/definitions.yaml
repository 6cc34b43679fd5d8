apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: server, namespace: vela-system}
spec:
  workload:
    definition: {apiVersion: apps/v1, kind: Deployment}
  schematic:
    cue:
      template: |
        parameter: {image: string, size: *1 | int, notes: [string]: string}
        output: {
          apiVersion: "apps/v1"
          kind:       "Deployment"
          metadata: annotations: parameter.notes
          spec: {
            replicas: parameter.size
            selector: matchLabels: app: context.name
            template: metadata: labels: {app: context.name, instance: context.revision}
            template: spec: containers: [{name: "main", image: parameter.image}]
          }
        }
  status:
    healthPolicy: "isHealth: (*context.output.status.readyReplicas | 0) >= context.output.spec.replicas"
    customStatus: "message: parameter.image"
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: settings, namespace: vela-system}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      template: |
        parameter: [string]: string
        output: {apiVersion: "v1", kind: "ConfigMap", data: parameter}
---
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: note, namespace: vela-system}
spec:
  schematic:
    cue:
      template: |
        parameter: {name: string, text: *"" | string}
        outputs: (parameter.name): {apiVersion: "v1", kind: "ConfigMap", metadata: name: parameter.name, data: text: parameter.text}
---
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata: {name: report, namespace: vela-system}
spec:
  stage: PostDispatch
  schematic:
    cue:
      template: |
        outputs: report: {apiVersion: "v1", kind: "ConfigMap", metadata: name: "report", data: ready: "\(context.output.status.readyReplicas)"}
---
apiVersion: core.oam.dev/v1beta1
kind: PolicyDefinition
metadata: {name: quota, namespace: vela-system}
spec:
  schematic:
    cue:
      template: |
        parameter: pods: string
        output: {apiVersion: "v1", kind: "ConfigMap", data: parameter}
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: plain, namespace: vela-system}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      template: |
        parameter: {...}
        output: parameter
