---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: resourcetrackers.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: ResourceTracker
    listKind: ResourceTrackerList
    plural: resourcetrackers
    shortNames:
    - rt
    singular: resourcetracker
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.type
      name: Type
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
              applicationGeneration:
                format: int64
                type: integer
              managedResources:
                items:
                  properties:
                    apiVersion:
                      type: string
                    cluster:
                      type: string
                    component:
                      type: string
                    creator:
                      type: string
                    deleted:
                      type: boolean
                    env:
                      type: string
                    fieldPath:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    raw:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    resourceVersion:
                      type: string
                    skipGC:
                      type: boolean
                    trait:
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              type:
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
