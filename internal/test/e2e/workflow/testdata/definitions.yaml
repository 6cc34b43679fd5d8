apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: server, namespace: vela-system}
spec:
  workload:
    definition: {apiVersion: apps/v1, kind: Deployment}
  schematic:
    cue:
      # The server respells the quantity and drops the false, which must not count as drift.
      template: |
        parameter: {image: string, size: *1 | int, args?: [...string]}
        output: {
          apiVersion: "apps/v1"
          kind:       "Deployment"
          spec: {
            replicas: parameter.size
            selector: matchLabels: app: context.name
            template: metadata: labels: {app: context.name, revision: context.revision}
            template: spec: containers: [{
              name:  "main"
              image: parameter.image
              stdin: false
              ports: [{containerPort: 80}]
              resources: requests: cpu: "0.5"
              if parameter.args != _|_ {args: parameter.args}
            }]
          }
        }
  status:
    healthPolicy: |
      isHealth: (*context.output.status.readyReplicas | 0) == context.output.spec.replicas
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
metadata: {name: exposed, namespace: vela-system}
spec:
  schematic:
    cue:
      template: |
        outputs: service: {
          apiVersion: "v1"
          kind:       "Service"
          metadata: name: context.name
          spec: {selector: app: context.name, ports: [{port: 80}]}
        }
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: plain, namespace: vela-system}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      template: "parameter: {...}, output: parameter"
  status:
    customStatus: 'message: *context.output.data.shown | ""'
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: task, namespace: vela-system}
spec:
  workload: {type: autodetects.core.oam.dev}
  schematic:
    cue:
      # With nothing to complete, it is done and cleaned up at once.
      template: |
        parameter: image: string
        output: {apiVersion: "batch/v1", kind: "Job", spec: {
          completions:             0
          backoffLimit:            0
          ttlSecondsAfterFinished: 0
          template: spec: {restartPolicy: "Never", containers: [{name: "main", image: parameter.image}]}
        }}
  status:
    healthPolicy: "isHealth: context.output.status.completionTime != _|_"
