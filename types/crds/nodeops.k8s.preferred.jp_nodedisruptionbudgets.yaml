---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: nodedisruptionbudgets.nodeops.k8s.preferred.jp
spec:
  group: nodeops.k8s.preferred.jp
  names:
    kind: NodeDisruptionBudget
    listKind: NodeDisruptionBudgetList
    plural: nodedisruptionbudgets
    singular: nodedisruptionbudget
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.maxUnavailable
      name: Max Unavailable
      type: integer
    - jsonPath: .spec.minAvailable
      name: Min Available
      type: integer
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
              maxUnavailable:
                format: int64
                minimum: 0
                type: integer
              minAvailable:
                format: int64
                minimum: 0
                type: integer
              selector:
                additionalProperties:
                  type: string
                type: object
              taintTargets:
                items:
                  properties:
                    effect:
                      type: string
                    key:
                      type: string
                    operator:
                      type: string
                    value:
                      type: string
                  type: object
                type: array
            required:
            - selector
            type: object
          status:
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
