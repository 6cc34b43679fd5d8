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
        description: ResourceTracker lists the objects that one revision of an Application
          applied.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec lists the tracked objects. The Application's controller
              writes it.
            properties:
              applicationGeneration:
                description: ApplicationGeneration is the Application's generation
                  when the tracker was made.
                format: int64
                type: integer
              managedResources:
                description: ManagedResources lists the objects, for drift repair
                  and garbage collection.
                items:
                  properties:
                    apiVersion:
                      type: string
                    cluster:
                      description: Cluster names the object's cluster. It is empty
                        for the host.
                      type: string
                    component:
                      description: Component names the component that made the object.
                      type: string
                    creator:
                      description: 'Creator says what applied the object: workflow
                        or policy.'
                      type: string
                    deleted:
                      description: Deleted marks an object that was deleted on purpose,
                        and is not put back.
                      type: boolean
                    env:
                      description: Env is its environment, under an env-binding policy.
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
                      description: Data is the manifest that was last applied, without
                        a Secret's values.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    resourceVersion:
                      type: string
                    skipGC:
                      description: SkipGC has the object released, not deleted, when
                        the Application no longer has it.
                      type: boolean
                    trait:
                      description: Trait is the type of the trait that made it, if
                        one did.
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              type:
                description: Type is "versioned" for a revision's tracker.
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
