# A shop: a queue worker comes up first, then the storefront, and then the workflow
# waits for an approval. then-1.yaml gives it; then-2.yaml ships a new version.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: store
  namespace: shop
spec:
  components:
    - name: orders
      type: queue-worker
      properties:
        image: registry.example.com/shop/orders:1.0
        queue: orders
    - name: web
      type: web-service
      properties:
        image: registry.example.com/shop/web:1.0
        ports:
          - port: 8080
            expose: true
        env:
          - name: QUEUE
            value: orders
      traits:
        - type: scale
          properties:
            replicas: 3
        - type: add-sidecar
          properties:
            name: proxy
            image: registry.example.com/shop/proxy:2.1
    - name: mailer
      type: queue-worker
      properties:
        image: registry.example.com/shop/mailer:1.0
        queue: mail
  workflow:
    steps:
      - name: backend
        type: apply-component
        properties:
          component: orders
      - name: storefront
        type: apply-component
        properties:
          component: web
      - name: approve
        type: suspend
        properties:
          message: check the storefront before customers get mail
      - name: rest
        type: apply-remaining
        properties:
          exceptions: [orders, web]
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata:
  name: web-service
  namespace: vela-system
  annotations:
    definition.oam.dev/description: A Deployment that serves requests, with a Service for its exposed ports.
spec:
  workload:
    definition:
      apiVersion: apps/v1
      kind: Deployment
  schematic:
    cue:
      template: |
        import (
          "list"
          "strings"
        )

        #Port: int & >0 & <65536

        #Check: {
          // A path makes an HTTP check, a port alone a TCP check.
          path?:    string
          port?:    #Port
          command?: [...string]
          headers?: [string]: string
          delaySeconds:   *0 | int
          periodSeconds:  *10 | int
          timeoutSeconds: *1 | int
          failures:       *3 | int
        }

        #Amounts: {
          cpu?:     string
          memory?:  string
          storage?: string
        }

        #Mount: {
          name:     string
          path:     string
          subPath?: string
          readOnly: *false | bool
        }

        parameter: {
          image:        string
          pullPolicy?:  "Always" | "IfNotPresent" | "Never"
          pullSecrets?: [...string]
          command?: [...string]
          args?: [...string]
          replicas: *1 | int & >=0
          ports: [...{
            port:     #Port
            name?:    string
            protocol: *"TCP" | "UDP" | "SCTP"
            // An exposed port is also one of the Service's.
            expose:       *false | bool
            servicePort?: #Port
          }]
          serviceType: *"ClusterIP" | "NodePort" | "LoadBalancer"
          env: [...{
            name:   string
            value?: string
            secret?: {name: string, key: string}
            configMap?: {name: string, key: string}
            field?: string
          }]
          requests?: #Amounts
          limits?:   #Amounts
          startup?:  #Check
          ready?:    #Check
          live?:     #Check
          claims: [...{#Mount, claim: string}]
          configMaps: [...{#Mount, configMap: string}]
          secrets: [...{#Mount, secret: string}]
          scratch: [...{#Mount, inMemory: *false | bool}]
          podLabels: [string]: string
          podAnnotations?: [string]: string
          nodeSelector?: [string]: string
          spreadOver: *[] | [...string]
          serviceAccount?:  string
          runAsUser?:       int
          shutdownSeconds:  *30 | int
          maxSurge:         *"25%" | string | int
          maxUnavailable:   *"25%" | string | int
        }

        _selector: "app.oam.dev/component": context.name

        _ports: [for p in parameter.ports {
          p
          label: *p.name | "\(strings.ToLower(p.protocol))-\(p.port)"
        }]
        _exposed: [for p in _ports if p.expose {p}]

        _mounts: list.Concat([parameter.claims, parameter.configMaps, parameter.secrets, parameter.scratch])

        _probes: {
          for kind, name in {startup: "startupProbe", ready: "readinessProbe", live: "livenessProbe"}
          if parameter[kind] != _|_
          let check = parameter[kind] {
            (name): {
              if check.command != _|_ {
                exec: command: check.command
              }
              if check.path != _|_ {
                httpGet: {
                  path: check.path
                  port: *check.port | parameter.ports[0].port
                  if check.headers != _|_ {
                    httpHeaders: [for k, v in check.headers {name: k, value: v}]
                  }
                }
              }
              if check.path == _|_ if check.port != _|_ {
                tcpSocket: port: check.port
              }
              initialDelaySeconds: check.delaySeconds
              periodSeconds:       check.periodSeconds
              timeoutSeconds:      check.timeoutSeconds
              failureThreshold:    check.failures
            }
          }
        }

        _container: {
          name:  context.name
          image: parameter.image
          _probes
          if parameter.pullPolicy != _|_ {
            imagePullPolicy: parameter.pullPolicy
          }
          if parameter.command != _|_ {
            command: parameter.command
          }
          if parameter.args != _|_ {
            args: parameter.args
          }
          if len(_ports) > 0 {
            ports: [for p in _ports {name: p.label, containerPort: p.port, protocol: p.protocol}]
          }
          if len(parameter.env) > 0 {
            env: [for e in parameter.env {
              name: e.name
              if e.value != _|_ {
                value: e.value
              }
              if e.secret != _|_ {
                valueFrom: secretKeyRef: e.secret
              }
              if e.configMap != _|_ {
                valueFrom: configMapKeyRef: e.configMap
              }
              if e.field != _|_ {
                valueFrom: fieldRef: fieldPath: e.field
              }
            }]
          }
          for side in ["requests", "limits"] if parameter[side] != _|_ for k, v in parameter[side] {
            if k == "storage" {
              resources: (side): "ephemeral-storage": v
            }
            if k != "storage" {
              resources: (side): (k): v
            }
          }
          if len(_mounts) > 0 {
            volumeMounts: [for m in _mounts {
              name:      m.name
              mountPath: m.path
              if m.readOnly {
                readOnly: true
              }
              if m.subPath != _|_ {
                subPath: m.subPath
              }
            }]
          }
        }

        output: {
          apiVersion: "apps/v1"
          kind:       "Deployment"
          spec: {
            replicas: parameter.replicas
            selector: matchLabels: _selector
            strategy: rollingUpdate: {
              maxSurge:       parameter.maxSurge
              maxUnavailable: parameter.maxUnavailable
            }
            template: {
              metadata: {
                labels: {parameter.podLabels, _selector}
                if parameter.podAnnotations != _|_ {
                  annotations: parameter.podAnnotations
                }
              }
              spec: {
                containers: [_container]
                terminationGracePeriodSeconds: parameter.shutdownSeconds
                if parameter.serviceAccount != _|_ {
                  serviceAccountName: parameter.serviceAccount
                }
                if parameter.runAsUser != _|_ {
                  securityContext: {runAsUser: parameter.runAsUser, runAsNonRoot: parameter.runAsUser != 0}
                }
                if parameter.nodeSelector != _|_ {
                  nodeSelector: parameter.nodeSelector
                }
                if parameter.pullSecrets != _|_ {
                  imagePullSecrets: [for s in parameter.pullSecrets {name: s}]
                }
                if len(parameter.spreadOver) > 0 {
                  topologySpreadConstraints: [for key in parameter.spreadOver {
                    topologyKey:       key
                    maxSkew:           1
                    whenUnsatisfiable: "ScheduleAnyway"
                    labelSelector: matchLabels: _selector
                  }]
                }
                if len(_mounts) > 0 {
                  volumes: [
                    for m in parameter.claims {name: m.name, persistentVolumeClaim: claimName: m.claim},
                    for m in parameter.configMaps {name: m.name, configMap: name: m.configMap},
                    for m in parameter.secrets {name: m.name, secret: secretName: m.secret},
                    for m in parameter.scratch {name: m.name, emptyDir: {if m.inMemory {medium: "Memory"}}},
                  ]
                }
              }
            }
          }
        }

        if len(_exposed) > 0 {
          outputs: service: {
            apiVersion: "v1"
            kind:       "Service"
            metadata: name: context.name
            spec: {
              type:     parameter.serviceType
              selector: _selector
              ports: [for p in _exposed {
                name:       p.label
                protocol:   p.protocol
                port:       *p.servicePort | p.port
                targetPort: p.port
              }]
            }
          }
        }
  status:
    healthPolicy: |
      let wanted = context.output.spec.replicas
      let status = context.output.status
      isHealth: status.observedGeneration > 0 && (*status.updatedReplicas | 0) == wanted && (*status.readyReplicas | 0) == wanted && (*status.replicas | 0) == wanted
    customStatus: |
      message: "\(*context.output.status.readyReplicas | 0) of \(context.output.spec.replicas) ready"
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata:
  name: queue-worker
  namespace: vela-system
  annotations:
    definition.oam.dev/description: A Deployment that takes its work from a queue.
spec:
  workload:
    definition:
      apiVersion: apps/v1
      kind: Deployment
  schematic:
    cue:
      template: |
        parameter: {
          image:    string
          queue:    string
          replicas: *1 | int & >=0
          args?: [...string]
        }
        output: {
          apiVersion: "apps/v1"
          kind:       "Deployment"
          spec: {
            replicas: parameter.replicas
            selector: matchLabels: "app.oam.dev/component": context.name
            template: {
              metadata: labels: selector.matchLabels
              spec: containers: [{
                name:  context.name
                image: parameter.image
                env: [{name: "QUEUE", value: parameter.queue}]
                if parameter.args != _|_ {
                  args: parameter.args
                }
              }]
            }
          }
        }
  status:
    healthPolicy: |
      let wanted = context.output.spec.replicas
      let status = context.output.status
      isHealth: status.observedGeneration > 0 && (*status.updatedReplicas | 0) == wanted && (*status.readyReplicas | 0) == wanted
---
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: scale
  namespace: vela-system
  annotations:
    definition.oam.dev/description: Sets the number of replicas, whatever the component says.
spec:
  appliesToWorkloads: [deployments.apps, statefulsets.apps]
  schematic:
    cue:
      template: |
        parameter: replicas: int & >=0
        // +patchStrategy=replace
        patch: spec: replicas: parameter.replicas
---
apiVersion: core.oam.dev/v1beta1
kind: TraitDefinition
metadata:
  name: add-sidecar
  namespace: vela-system
  annotations:
    definition.oam.dev/description: Adds a container to every pod.
spec:
  appliesToWorkloads: ["*.apps"]
  podDisruptive: true
  schematic:
    cue:
      template: |
        parameter: {
          name:  string
          image: string
          command?: [...string]
          args?: [...string]
          env?: [string]: string
          // These mount volumes that the pod already has, by name, at a path.
          mounts?: [string]: string
          port?: int & >0 & <65536
          limits?: {cpu?: string, memory?: string}
        }
        // +patchKey=name
        patch: spec: template: spec: containers: [{
          name:  parameter.name
          image: parameter.image
          if parameter.command != _|_ {
            command: parameter.command
          }
          if parameter.args != _|_ {
            args: parameter.args
          }
          if parameter.env != _|_ {
            env: [for k, v in parameter.env {name: k, value: v}]
          }
          if parameter.mounts != _|_ {
            volumeMounts: [for k, v in parameter.mounts {name: k, mountPath: v}]
          }
          if parameter.port != _|_ {
            ports: [{containerPort: parameter.port}]
            readinessProbe: tcpSocket: port: parameter.port
          }
          if parameter.limits != _|_ {
            resources: limits: parameter.limits
          }
        }]
