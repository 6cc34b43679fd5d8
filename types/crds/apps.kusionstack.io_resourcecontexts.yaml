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
        description: ResourceContext records the instance IDs of the CollaSets that
          name it.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds the IDs in use. The CollaSets' controller writes
              it.
            properties:
              contexts:
                description: Contexts has an entry for each instance ID, sorted by
                  ID.
                items:
                  properties:
                    data:
                      additionalProperties:
                        type: string
                      description: Data is what the ID's set remembers about it, such
                        as Owner, PodName and Revision.
                      type: object
                    id:
                      description: ID is the instance ID.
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
