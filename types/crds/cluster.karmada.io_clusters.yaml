---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clusters.cluster.karmada.io
spec:
  group: cluster.karmada.io
  names:
    kind: Cluster
    listKind: ClusterList
    plural: clusters
    singular: cluster
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.kubernetesVersion
      name: Version
      type: string
    - jsonPath: .spec.region
      name: Region
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Cluster is a member of the fleet.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says where the cluster is and how it is reached.
            properties:
              apiEndpoint:
                description: 'APIEndpoint is the address of the cluster''s API server.
                  Not supported: it is reported, since the controller is given its
                  connections.'
                type: string
              id:
                description: ID identifies the cluster to other tools. It has no effect
                  here.
                type: string
              impersonatorSecretRef:
                description: 'ImpersonatorSecretRef names a Secret for impersonating
                  users. Not supported: it is reported.'
                properties:
                  name:
                    description: Name is the Secret's name.
                    type: string
                  namespace:
                    description: Namespace is the Secret's namespace on the hub.
                    type: string
                required:
                - name
                - namespace
                type: object
              insecureSkipTLSVerification:
                description: 'InsecureSkipTLSVerification asks not to verify the cluster''s
                  certificate. Not supported: it is reported.'
                type: boolean
              provider:
                description: Provider names the cluster's provider, for field selectors
                  and spread constraints.
                type: string
              proxyHeader:
                additionalProperties:
                  type: string
                description: 'ProxyHeader holds headers for that proxy. Not supported:
                  it is reported.'
                type: object
              proxyURL:
                description: 'ProxyURL is a proxy to reach the cluster through. Not
                  supported: it is reported.'
                type: string
              region:
                description: Region names the cluster's region, for field selectors
                  and spread constraints.
                type: string
              resourceModels:
                description: 'ResourceModels sorts nodes into grades. Not supported:
                  it is reported, and room is estimated from the totals.'
                items:
                  properties:
                    grade:
                      description: Grade numbers the model.
                      type: integer
                    ranges:
                      description: Ranges gives the free resources of a node of this
                        grade.
                      items:
                        properties:
                          max:
                            description: Max is the upper bound.
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          min:
                            description: Min is the lower bound.
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          name:
                            description: Name names the resource, such as cpu.
                            type: string
                        required:
                        - max
                        - min
                        - name
                        type: object
                      type: array
                  required:
                  - grade
                  - ranges
                  type: object
                type: array
              secretRef:
                description: 'SecretRef names the Secret with the cluster''s credentials.
                  Not supported: it is reported.'
                properties:
                  name:
                    description: Name is the Secret's name.
                    type: string
                  namespace:
                    description: Namespace is the Secret's namespace on the hub.
                    type: string
                required:
                - name
                - namespace
                type: object
              syncMode:
                description: SyncMode is Push if the hub applies Works, or Pull if
                  an agent in the cluster does and reports the cluster's status.
                type: string
              taints:
                description: Taints hold off workloads that do not tolerate them.
                  NoSchedule keeps new ones away, and NoExecute also moves those that
                  are there.
                items:
                  properties:
                    effect:
                      type: string
                    key:
                      type: string
                    timeAdded:
                      format: date-time
                      type: string
                    value:
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                type: array
              zone:
                description: Zone names the cluster's zone. It counts only if zones
                  is empty.
                type: string
              zones:
                description: Zones names the cluster's zones, for field selectors
                  and spread constraints.
                items:
                  type: string
                type: array
            type: object
          status:
            description: Status is what is known of the cluster.
            properties:
              apiEnablements:
                description: APIEnablements lists the kinds that the cluster serves.
                  Empty is taken to mean every kind.
                items:
                  properties:
                    groupVersion:
                      description: GroupVersion is an API group and version, such
                        as apps/v1.
                      type: string
                    resources:
                      description: Resources lists the kinds served in it.
                      items:
                        properties:
                          kind:
                            description: Kind is the kind's name, such as Deployment.
                            type: string
                          name:
                            description: Name is the lower-case plural.
                            type: string
                        required:
                        - kind
                        - name
                        type: object
                      type: array
                  required:
                  - groupVersion
                  type: object
                type: array
              conditions:
                description: Conditions say whether the cluster is Ready. One that
                  is not gets no new workload.
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              kubernetesVersion:
                description: KubernetesVersion is the version that the cluster reports.
                type: string
              nodeSummary:
                description: NodeSummary counts the cluster's nodes.
                properties:
                  readyNum:
                    description: ReadyNum counts the nodes that are Ready.
                    format: int32
                    type: integer
                  totalNum:
                    description: TotalNum counts the nodes.
                    format: int32
                    type: integer
                type: object
              remedyActions:
                description: 'RemedyActions lists actions that other tools ask for.
                  Not supported: it is reported.'
                items:
                  type: string
                type: array
              resourceSummary:
                description: ResourceSummary is the source of a cluster's room. Without
                  it there is none.
                properties:
                  allocatable:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: Allocatable totals what the nodes offer to pods.
                      The room is this, less allocating and allocated.
                    type: object
                  allocatableModelings:
                    description: 'AllocatableModelings counts the nodes of each grade.
                      Not supported: room is estimated from the totals.'
                    items:
                      properties:
                        count:
                          description: Count is the number of nodes of that grade.
                          type: integer
                        grade:
                          description: Grade refers to one of spec.resourceModels.
                          type: integer
                      required:
                      - count
                      - grade
                      type: object
                    type: array
                  allocated:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: Allocated is requested by pods that have a node.
                    type: object
                  allocating:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: Allocating is requested by pods that wait for a node.
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
