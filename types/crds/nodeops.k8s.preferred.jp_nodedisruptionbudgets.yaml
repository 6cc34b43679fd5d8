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
        description: NodeDisruptionBudget limits how many nodes of a pool are out
          at once. It is checked when an operation starts, and never stops one that
          has.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec is a pool of nodes and its limits. An unset limit does
              not restrict.
            properties:
              maxUnavailable:
                description: MaxUnavailable is how many nodes of the pool may be unavailable
                  at once.
                format: int64
                minimum: 0
                type: integer
              minAvailable:
                description: MinAvailable is how many nodes of the pool must stay
                  available.
                format: int64
                minimum: 0
                type: integer
              selector:
                additionalProperties:
                  type: string
                description: Selector lists labels that a node must have, even where
                  the value is empty. It is required; {} selects every node.
                type: object
              taintTargets:
                description: TaintTargets lists the taints, beside the operating taint,
                  that make a node unavailable.
                items:
                  properties:
                    effect:
                      description: Effect is NoSchedule, PreferNoSchedule or NoExecute.
                        Empty matches any.
                      type: string
                    key:
                      description: Key is the taint's key. Empty matches any.
                      type: string
                    operator:
                      description: Operator is Equal, the default, to match the value,
                        or Exists to match any.
                      type: string
                    value:
                      description: Value is the taint's value, under Equal.
                      type: string
                  type: object
                type: array
            required:
            - selector
            type: object
          status:
            description: Status is always empty.
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
