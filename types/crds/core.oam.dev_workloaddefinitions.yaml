---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: workloaddefinitions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: WorkloadDefinition
    listKind: WorkloadDefinitionList
    plural: workloaddefinitions
    shortNames:
    - workload
    singular: workloaddefinition
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.definitionRef.name
      name: Resource
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha2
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
              childResourceKinds:
                items:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    selector:
                      additionalProperties:
                        type: string
                      type: object
                  type: object
                type: array
              definitionRef:
                properties:
                  name:
                    type: string
                  version:
                    type: string
                type: object
              extension:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              podSpecPath:
                type: string
              revisionLabel:
                type: string
              schematic:
                properties:
                  cue:
                    properties:
                      template:
                        type: string
                    type: object
                  helm:
                    properties:
                      release:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      repository:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  kube:
                    properties:
                      parameters:
                        items:
                          properties:
                            description:
                              type: string
                            fieldPaths:
                              items:
                                type: string
                              type: array
                            name:
                              type: string
                            required:
                              type: boolean
                            type:
                              enum:
                              - string
                              - number
                              - boolean
                              type: string
                          type: object
                        type: array
                      template:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  terraform:
                    properties:
                      configuration:
                        type: string
                      customRegion:
                        type: string
                      deleteResource:
                        type: boolean
                      gitCredentialsSecretReference:
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      path:
                        type: string
                      providerRef:
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                      type:
                        enum:
                        - hcl
                        - json
                        - remote
                        type: string
                      writeConnectionSecretToRef:
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                    type: object
                type: object
              status:
                properties:
                  customStatus:
                    type: string
                  details:
                    type: string
                  healthPolicy:
                    type: string
                type: object
            type: object
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      type: string
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: false
    subresources: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.definitionRef.name
      name: Resource
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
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
              childResourceKinds:
                items:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    selector:
                      additionalProperties:
                        type: string
                      type: object
                  type: object
                type: array
              definitionRef:
                properties:
                  name:
                    type: string
                  version:
                    type: string
                type: object
              extension:
                type: object
                x-kubernetes-preserve-unknown-fields: true
              podSpecPath:
                type: string
              revisionLabel:
                type: string
              schematic:
                properties:
                  cue:
                    properties:
                      template:
                        type: string
                    type: object
                  helm:
                    properties:
                      release:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      repository:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  kube:
                    properties:
                      parameters:
                        items:
                          properties:
                            description:
                              type: string
                            fieldPaths:
                              items:
                                type: string
                              type: array
                            name:
                              type: string
                            required:
                              type: boolean
                            type:
                              enum:
                              - string
                              - number
                              - boolean
                              type: string
                          type: object
                        type: array
                      template:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  terraform:
                    properties:
                      configuration:
                        type: string
                      customRegion:
                        type: string
                      deleteResource:
                        type: boolean
                      gitCredentialsSecretReference:
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      path:
                        type: string
                      providerRef:
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                      type:
                        enum:
                        - hcl
                        - json
                        - remote
                        type: string
                      writeConnectionSecretToRef:
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                    type: object
                type: object
              status:
                properties:
                  customStatus:
                    type: string
                  details:
                    type: string
                  healthPolicy:
                    type: string
                type: object
            type: object
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      type: string
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
