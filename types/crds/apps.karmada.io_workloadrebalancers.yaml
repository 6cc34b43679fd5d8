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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              ttlSecondsAfterFinished:
                format: int32
                type: integer
              workloads:
                items:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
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
            properties:
              finishTime:
                format: date-time
                type: string
              observedGeneration:
                format: int64
                type: integer
              observedWorkloads:
                items:
                  properties:
                    reason:
                      type: string
                    result:
                      type: string
                    workload:
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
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
