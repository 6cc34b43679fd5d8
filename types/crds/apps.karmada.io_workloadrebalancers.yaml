---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: workloadrebalancers.apps.karmada.io
spec:
  group: apps.karmada.io
  names:
    kind: WorkloadRebalancer
    listKind: WorkloadRebalancerList
    plural: workloadrebalancers
    singular: workloadrebalancer
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.finishTime
      name: Finished
      type: date
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: WorkloadRebalancer has each of its workloads placed from scratch,
          once.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec lists the workloads.
            properties:
              ttlSecondsAfterFinished:
                description: TTLSecondsAfterFinished, if set, has the rebalancer deleted
                  that long after it has finished.
                format: int32
                type: integer
              workloads:
                description: Workloads names the objects on the hub to place from
                  scratch. There must be at least one.
                items:
                  properties:
                    apiVersion:
                      description: APIVersion is the object's group and version, such
                        as apps/v1.
                      type: string
                    kind:
                      description: Kind is the object's kind.
                      type: string
                    name:
                      description: Name is the object's name.
                      type: string
                    namespace:
                      description: Namespace is the object's namespace. It is empty
                        for a cluster-scoped object.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  - name
                  type: object
                minItems: 1
                type: array
            required:
            - workloads
            type: object
          status:
            description: Status says what came of each workload.
            properties:
              finishTime:
                description: FinishTime is when the last workload got its result.
                format: date-time
                type: string
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              observedWorkloads:
                description: ObservedWorkloads keeps a successful workload even after
                  it has left the spec.
                items:
                  properties:
                    reason:
                      description: Reason is ReferencedBindingNotFound if it failed
                        for lack of a binding.
                      type: string
                    result:
                      description: Result is Successful once its binding has been
                        asked for a new placement, or Failed.
                      type: string
                    workload:
                      description: Workload names the object.
                      properties:
                        apiVersion:
                          description: APIVersion is the object's group and version,
                            such as apps/v1.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is the object's namespace. It is
                            empty for a cluster-scoped object.
                          type: string
                      required:
                      - apiVersion
                      - kind
                      - name
                      type: object
                  required:
                  - workload
                  type: object
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
