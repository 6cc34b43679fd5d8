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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              apiEndpoint:
                type: string
              id:
                type: string
              impersonatorSecretRef:
                properties:
                  name:
                    type: string
                  namespace:
                    type: string
                required:
                - name
                - namespace
                type: object
              insecureSkipTLSVerification:
                type: boolean
              provider:
                type: string
              proxyHeader:
                additionalProperties:
                  type: string
                type: object
              proxyURL:
                type: string
              region:
                type: string
              resourceModels:
                items:
                  properties:
                    grade:
                      type: integer
                    ranges:
                      items:
                        properties:
                          max:
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          min:
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          name:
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
                properties:
                  name:
                    type: string
                  namespace:
                    type: string
                required:
                - name
                - namespace
                type: object
              syncMode:
                type: string
              taints:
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
                type: string
              zones:
                items:
                  type: string
                type: array
            type: object
          status:
            properties:
              apiEnablements:
                items:
                  properties:
                    groupVersion:
                      type: string
                    resources:
                      items:
                        properties:
                          kind:
                            type: string
                          name:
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
                type: string
              nodeSummary:
                properties:
                  readyNum:
                    format: int32
                    type: integer
                  totalNum:
                    format: int32
                    type: integer
                type: object
              remedyActions:
                items:
                  type: string
                type: array
              resourceSummary:
                properties:
                  allocatable:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    type: object
                  allocatableModelings:
                    items:
                      properties:
                        count:
                          type: integer
                        grade:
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
                    type: object
                  allocating:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
