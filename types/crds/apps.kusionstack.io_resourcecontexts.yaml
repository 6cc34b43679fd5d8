---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: resourcecontexts.apps.kusionstack.io
spec:
  group: apps.kusionstack.io
  names:
    kind: ResourceContext
    listKind: ResourceContextList
    plural: resourcecontexts
    shortNames:
    - rc
    singular: resourcecontext
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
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
              contexts:
                items:
                  properties:
                    data:
                      additionalProperties:
                        type: string
                      type: object
                    id:
                      type: integer
                  required:
                  - id
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
