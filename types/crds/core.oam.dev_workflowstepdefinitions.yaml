---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: workflowstepdefinitions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: WorkflowStepDefinition
    listKind: WorkflowStepDefinitionList
    plural: workflowstepdefinitions
    shortNames:
    - workflowstep
    singular: workflowstepdefinition
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.latestRevision.name
      name: Revision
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
              definitionRef:
                properties:
                  name:
                    type: string
                  version:
                    type: string
                type: object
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
              version:
                type: string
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
              configMapRef:
                type: string
              latestRevision:
                properties:
                  name:
                    type: string
                  revision:
                    format: int64
                    type: integer
                  revisionHash:
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.latestRevision.name
      name: Revision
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
              definitionRef:
                properties:
                  name:
                    type: string
                  version:
                    type: string
                type: object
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
              version:
                type: string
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
              configMapRef:
                type: string
              latestRevision:
                properties:
                  name:
                    type: string
                  revision:
                    format: int64
                    type: integer
                  revisionHash:
                    type: string
                type: object
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
