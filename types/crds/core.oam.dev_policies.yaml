---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: policies.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: Policy
    listKind: PolicyList
    plural: policies
    singular: policy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .type
      name: Type
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Policy is a policy that a deploy step may name as if the Application
          held it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          properties:
            description: Properties are the settings that the type takes.
            type: object
            x-kubernetes-preserve-unknown-fields: true
          type:
            description: Type is a policy type, such as topology or override.
            type: string
        type: object
    served: true
    storage: true
    subresources: {}
