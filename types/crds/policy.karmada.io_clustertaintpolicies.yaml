---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clustertaintpolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: ClusterTaintPolicy
    listKind: ClusterTaintPolicyList
    plural: clustertaintpolicies
    singular: clustertaintpolicy
  scope: Cluster
  versions:
  - name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ClusterTaintPolicy puts taints on clusters, and takes them off,
          by the clusters' conditions.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which clusters get which taints, and when.
            properties:
              addOnConditions:
                description: AddOnConditions must all hold for the taints to be added.
                  An empty list adds none.
                items:
                  properties:
                    conditionType:
                      description: ConditionType names a condition, such as Ready.
                        A cluster that lacks it never matches.
                      type: string
                    operator:
                      description: Operator is In or NotIn.
                      enum:
                      - In
                      - NotIn
                      type: string
                    statusValues:
                      description: 'StatusValues lists the statuses to compare with:
                        True, False or Unknown.'
                      items:
                        enum:
                        - "True"
                        - "False"
                        - Unknown
                        type: string
                      type: array
                  required:
                  - conditionType
                  - operator
                  - statusValues
                  type: object
                type: array
              removeOnConditions:
                description: RemoveOnConditions must all hold for the taints to be
                  removed. An empty list removes none.
                items:
                  properties:
                    conditionType:
                      description: ConditionType names a condition, such as Ready.
                        A cluster that lacks it never matches.
                      type: string
                    operator:
                      description: Operator is In or NotIn.
                      enum:
                      - In
                      - NotIn
                      type: string
                    statusValues:
                      description: 'StatusValues lists the statuses to compare with:
                        True, False or Unknown.'
                      items:
                        enum:
                        - "True"
                        - "False"
                        - Unknown
                        type: string
                      type: array
                  required:
                  - conditionType
                  - operator
                  - statusValues
                  type: object
                type: array
              taints:
                description: Taints are added and removed together. They stay when
                  the policy is deleted. There must be at least one.
                items:
                  properties:
                    effect:
                      description: Effect is NoSchedule to keep new workloads away,
                        NoExecute to move those that are there too, or PreferNoSchedule,
                        which holds none off.
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      description: Key is the taint's key. With the effect, it identifies
                        the taint.
                      type: string
                    value:
                      description: Value is the taint's value.
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                minItems: 1
                type: array
              targetClusters:
                description: TargetClusters, if unset, is all of them.
                properties:
                  clusterNames:
                    description: ClusterNames admits only these clusters. Empty admits
                      all.
                    items:
                      type: string
                    type: array
                  exclude:
                    description: ExcludeClusters names clusters to leave out. It wins
                      over clusterNames.
                    items:
                      type: string
                    type: array
                  fieldSelector:
                    description: FieldSelector matches clusters by provider, region
                      and zone.
                    properties:
                      matchExpressions:
                        description: MatchExpressions take the operators In, NotIn,
                          Exists and DoesNotExist.
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                    type: object
                  labelSelector:
                    description: LabelSelector matches clusters by their labels.
                    properties:
                      matchExpressions:
                        items:
                          properties:
                            key:
                              type: string
                            operator:
                              type: string
                            values:
                              items:
                                type: string
                              type: array
                              x-kubernetes-list-type: atomic
                          required:
                          - key
                          - operator
                          type: object
                        type: array
                        x-kubernetes-list-type: atomic
                      matchLabels:
                        additionalProperties:
                          type: string
                        type: object
                    type: object
                    x-kubernetes-map-type: atomic
                type: object
            required:
            - taints
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
