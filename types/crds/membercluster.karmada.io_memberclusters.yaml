---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: memberclusters.membercluster.karmada.io
spec:
  group: membercluster.karmada.io
  names:
    kind: MemberCluster
    listKind: MemberClusterList
    plural: memberclusters
    singular: membercluster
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
        description: MemberCluster is a member of the fleet. A Cluster of the same
          name takes its place.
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
              accepted:
                description: Accepted admits a cluster under SelfManagement to the
                  fleet.
                type: boolean
              apiEndpoint:
                description: 'APIEndpoint is the address of the cluster''s API server.
                  Not supported: it is reported, since the controller is given its
                  connections.'
                type: string
              manageMode:
                description: ManageMode is Delegation if the hub applies Works, or
                  SelfManagement if an agent in the cluster does.
                type: string
              provider:
                description: Provider names the cluster's provider, for field selectors
                  and spread constraints.
                type: string
              region:
                description: Region names the cluster's region, for field selectors
                  and spread constraints.
                type: string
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
                description: Zone names the cluster's zone, for field selectors and
                  spread constraints.
                type: string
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
                      description: Resources are lower-case plurals.
                      items:
                        type: string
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
                description: NodeSummary totals the cluster's nodes. The room is allocatable
                  less used.
                properties:
                  allocatable:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: Allocatable totals what the nodes offer to pods.
                    type: object
                  readyNum:
                    description: ReadyNum counts the nodes that are Ready.
                    type: integer
                  totalNum:
                    description: TotalNum counts the nodes.
                    type: integer
                  used:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: Used is the part of that which is taken.
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
