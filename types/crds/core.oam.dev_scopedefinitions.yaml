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
        description: ScopeDefinition is a type of scope, to whose instances components
          may belong. It has the fields of v1beta1.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec names the kind of the scope's instances.
            properties:
              allowComponentOverlap:
                description: AllowComponentOverlap is for the scope's own controller.
                type: boolean
              definitionRef:
                description: Reference names the CustomResourceDefinition of the instances.
                properties:
                  name:
                    description: Name is PLURAL.GROUP, as a CustomResourceDefinition
                      is named.
                    type: string
                  version:
                    description: Version defaults to the first that the CustomResourceDefinition
                      lists.
                    type: string
                type: object
              extension:
                description: Extension holds data for other tools. It is only kept.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              workloadRefsPath:
                description: 'WorkloadRefsPath is where an instance would list its
                  workloads. Not supported: it gives a warning, and instances are
                  never written.'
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
        description: ScopeDefinition is a type of scope, to whose instances components
          may belong.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec names the kind of the scope's instances.
            properties:
              allowComponentOverlap:
                description: AllowComponentOverlap is for the scope's own controller.
                type: boolean
              definitionRef:
                description: Reference names the CustomResourceDefinition of the instances.
                properties:
                  name:
                    description: Name is PLURAL.GROUP, as a CustomResourceDefinition
                      is named.
                    type: string
                  version:
                    description: Version defaults to the first that the CustomResourceDefinition
                      lists.
                    type: string
                type: object
              extension:
                description: Extension holds data for other tools. It is only kept.
                type: object
                x-kubernetes-preserve-unknown-fields: true
              workloadRefsPath:
                description: 'WorkloadRefsPath is where an instance would list its
                  workloads. Not supported: it gives a warning, and instances are
                  never written.'
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
