---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: scopedefinitions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: ScopeDefinition
    listKind: ScopeDefinitionList
    plural: scopedefinitions
    shortNames:
    - scope
    singular: scopedefinition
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
              allowComponentOverlap:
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
              workloadRefsPath:
                type: string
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
              allowComponentOverlap:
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
              workloadRefsPath:
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
