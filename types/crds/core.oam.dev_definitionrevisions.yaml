---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: definitionrevisions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: DefinitionRevision
    listKind: DefinitionRevisionList
    plural: definitionrevisions
    shortNames:
    - defrev
    singular: definitionrevision
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.definitionType
      name: Type
      type: string
    - jsonPath: .spec.revision
      name: Revision
      type: integer
    - jsonPath: .spec.revisionHash
      name: Hash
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
              componentDefinition:
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  metadata:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      creationTimestamp:
                        format: date-time
                        nullable: true
                        type: string
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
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
                      version:
                        type: string
                      workload:
                        properties:
                          definition:
                            properties:
                              apiVersion:
                                type: string
                              kind:
                                type: string
                            type: object
                          type:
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
              definitionType:
                type: string
              policyDefinition:
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  metadata:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      creationTimestamp:
                        format: date-time
                        nullable: true
                        type: string
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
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
                      global:
                        type: boolean
                      manageHealthCheck:
                        type: boolean
                      priority:
                        format: int32
                        type: integer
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
                      scope:
                        type: string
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
              revision:
                format: int64
                type: integer
              revisionHash:
                type: string
              traitDefinition:
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  metadata:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      creationTimestamp:
                        format: date-time
                        nullable: true
                        type: string
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
                    type: object
                  spec:
                    properties:
                      appliesToWorkloads:
                        items:
                          type: string
                        type: array
                      conflictsWith:
                        items:
                          type: string
                        type: array
                      controlPlaneOnly:
                        type: boolean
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
                      manageWorkload:
                        type: boolean
                      podDisruptive:
                        type: boolean
                      revisionEnabled:
                        type: boolean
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
                      skipRevisionAffect:
                        type: boolean
                      stage:
                        type: string
                      status:
                        properties:
                          customStatus:
                            type: string
                          details:
                            type: string
                          healthPolicy:
                            type: string
                        type: object
                      version:
                        type: string
                      workloadRefPath:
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
              workflowStepDefinition:
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  metadata:
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      creationTimestamp:
                        format: date-time
                        nullable: true
                        type: string
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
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
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
