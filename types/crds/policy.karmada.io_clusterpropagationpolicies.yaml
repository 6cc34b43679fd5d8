---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clusterpropagationpolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: ClusterPropagationPolicy
    listKind: ClusterPropagationPolicyList
    plural: clusterpropagationpolicies
    shortNames:
    - cpp
    singular: clusterpropagationpolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.priority
      name: Priority
      type: integer
    - jsonPath: .spec.conflictResolution
      name: Conflict-Resolution
      type: string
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
              activationPreference:
                enum:
                - Lazy
                type: string
              association:
                type: boolean
              conflictResolution:
                enum:
                - Abort
                - Overwrite
                type: string
              dependentOverrides:
                items:
                  type: string
                type: array
              failover:
                properties:
                  application:
                    properties:
                      decisionConditions:
                        properties:
                          tolerationSeconds:
                            format: int32
                            type: integer
                        type: object
                      gracePeriodSeconds:
                        format: int32
                        type: integer
                      purgeMode:
                        enum:
                        - Directly
                        - Gracefully
                        - Never
                        - Immediately
                        - Graciously
                        type: string
                      statePreservation:
                        properties:
                          rules:
                            items:
                              properties:
                                aliasLabelName:
                                  type: string
                                jsonPath:
                                  type: string
                              required:
                              - aliasLabelName
                              - jsonPath
                              type: object
                            type: array
                        required:
                        - rules
                        type: object
                    type: object
                  cluster:
                    properties:
                      purgeMode:
                        enum:
                        - Directly
                        - Gracefully
                        type: string
                      statePreservation:
                        properties:
                          rules:
                            items:
                              properties:
                                aliasLabelName:
                                  type: string
                                jsonPath:
                                  type: string
                              required:
                              - aliasLabelName
                              - jsonPath
                              type: object
                            type: array
                        required:
                        - rules
                        type: object
                    type: object
                type: object
              placement:
                properties:
                  clusterAffinities:
                    items:
                      properties:
                        affinityName:
                          type: string
                        clusterNames:
                          items:
                            type: string
                          type: array
                        exclude:
                          items:
                            type: string
                          type: array
                        fieldSelector:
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
                          type: object
                        labelSelector:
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
                        overflowAffinities:
                          items:
                            properties:
                              affinityName:
                                type: string
                              clusterNames:
                                items:
                                  type: string
                                type: array
                              exclude:
                                items:
                                  type: string
                                type: array
                              fieldSelector:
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
                                type: object
                              labelSelector:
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
                            required:
                            - affinityName
                            type: object
                          type: array
                      required:
                      - affinityName
                      type: object
                    type: array
                  clusterAffinity:
                    properties:
                      clusterNames:
                        items:
                          type: string
                        type: array
                      exclude:
                        items:
                          type: string
                        type: array
                      fieldSelector:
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
                        type: object
                      labelSelector:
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
                  clusterTolerations:
                    items:
                      properties:
                        effect:
                          type: string
                        key:
                          type: string
                        operator:
                          type: string
                        tolerationSeconds:
                          format: int64
                          type: integer
                        value:
                          type: string
                      type: object
                    type: array
                  replicaScheduling:
                    properties:
                      replicaDivisionPreference:
                        enum:
                        - Aggregated
                        - Weighted
                        type: string
                      replicaSchedulingType:
                        enum:
                        - Duplicated
                        - Divided
                        type: string
                      weightPreference:
                        properties:
                          dynamicWeight:
                            enum:
                            - AvailableReplicas
                            type: string
                          staticWeightList:
                            items:
                              properties:
                                targetCluster:
                                  properties:
                                    clusterNames:
                                      items:
                                        type: string
                                      type: array
                                    exclude:
                                      items:
                                        type: string
                                      type: array
                                    fieldSelector:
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
                                      type: object
                                    labelSelector:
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
                                weight:
                                  format: int64
                                  type: integer
                              required:
                              - weight
                              type: object
                            type: array
                        type: object
                    type: object
                  spreadConstraints:
                    items:
                      properties:
                        maxGroups:
                          type: integer
                        minGroups:
                          type: integer
                        spreadByField:
                          enum:
                          - cluster
                          - region
                          - zone
                          - provider
                          type: string
                        spreadByLabel:
                          type: string
                      type: object
                    type: array
                  workloadAffinity:
                    properties:
                      affinity:
                        properties:
                          groupByLabelKey:
                            type: string
                        required:
                        - groupByLabelKey
                        type: object
                      antiAffinity:
                        properties:
                          groupByLabelKey:
                            type: string
                        required:
                        - groupByLabelKey
                        type: object
                    type: object
                type: object
              preemption:
                enum:
                - Always
                - Never
                type: string
              preserveResourcesOnDeletion:
                type: boolean
              priority:
                format: int32
                type: integer
              propagateDeps:
                type: boolean
              resourceSelectors:
                items:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
                    labelSelector:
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
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - apiVersion
                  - kind
                  type: object
                type: array
              schedulePriority:
                properties:
                  priorityClassName:
                    type: string
                  priorityClassSource:
                    enum:
                    - KubePriorityClass
                    type: string
                required:
                - priorityClassName
                - priorityClassSource
                type: object
              schedulerName:
                type: string
              suspension:
                properties:
                  dispatching:
                    type: boolean
                  dispatchingOnClusters:
                    properties:
                      clusterNames:
                        items:
                          type: string
                        type: array
                    type: object
                type: object
            required:
            - resourceSelectors
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
