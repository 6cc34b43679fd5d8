---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: resourcebindings.work.karmada.io
spec:
  group: work.karmada.io
  names:
    kind: ResourceBinding
    listKind: ResourceBindingList
    plural: resourcebindings
    shortNames:
    - rb
    singular: resourcebinding
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.resource.kind
      name: Kind
      type: string
    - jsonPath: .status.conditions[?(@.type=="Scheduled")].status
      name: Scheduled
      type: string
    - jsonPath: .status.conditions[?(@.type=="FullyApplied")].status
      name: FullyApplied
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
              clusters:
                items:
                  properties:
                    components:
                      items:
                        properties:
                          name:
                            type: string
                          replicas:
                            format: int32
                            type: integer
                        required:
                        - name
                        - replicas
                        type: object
                      type: array
                    name:
                      type: string
                    replicas:
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              components:
                items:
                  properties:
                    name:
                      type: string
                    replicaRequirements:
                      properties:
                        nodeClaim:
                          properties:
                            hardNodeAffinity:
                              properties:
                                nodeSelectorTerms:
                                  items:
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
                                      matchFields:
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
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - nodeSelectorTerms
                              type: object
                              x-kubernetes-map-type: atomic
                            nodeSelector:
                              additionalProperties:
                                type: string
                              type: object
                            tolerations:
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
                          type: object
                        priorityClassName:
                          type: string
                        resourceRequest:
                          additionalProperties:
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    replicas:
                      format: int32
                      type: integer
                  required:
                  - name
                  - replicas
                  type: object
                type: array
              conflictResolution:
                enum:
                - Abort
                - Overwrite
                type: string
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
              gracefulEvictionTasks:
                items:
                  properties:
                    clustersBeforeFailover:
                      items:
                        type: string
                      type: array
                    creationTimestamp:
                      format: date-time
                      type: string
                    fromCluster:
                      type: string
                    gracePeriodSeconds:
                      format: int32
                      type: integer
                    message:
                      type: string
                    preservedLabelState:
                      additionalProperties:
                        type: string
                      type: object
                    producer:
                      type: string
                    purgeMode:
                      enum:
                      - Directly
                      - Gracefully
                      - Never
                      - Immediately
                      - Graciously
                      type: string
                    reason:
                      type: string
                    replicas:
                      format: int32
                      type: integer
                    suppressDeletion:
                      type: boolean
                  required:
                  - fromCluster
                  - producer
                  - reason
                  type: object
                type: array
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
              preserveResourcesOnDeletion:
                type: boolean
              propagateDeps:
                type: boolean
              replicaRequirements:
                properties:
                  namespace:
                    type: string
                  nodeClaim:
                    properties:
                      hardNodeAffinity:
                        properties:
                          nodeSelectorTerms:
                            items:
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
                                matchFields:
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
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - nodeSelectorTerms
                        type: object
                        x-kubernetes-map-type: atomic
                      nodeSelector:
                        additionalProperties:
                          type: string
                        type: object
                      tolerations:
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
                    type: object
                  priorityClassName:
                    type: string
                  resourceRequest:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              replicas:
                format: int32
                type: integer
              requiredBy:
                items:
                  properties:
                    clusters:
                      items:
                        properties:
                          components:
                            items:
                              properties:
                                name:
                                  type: string
                                replicas:
                                  format: int32
                                  type: integer
                              required:
                              - name
                              - replicas
                              type: object
                            type: array
                          name:
                            type: string
                          replicas:
                            format: int32
                            type: integer
                        required:
                        - name
                        type: object
                      type: array
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - name
                  type: object
                type: array
              rescheduleTriggeredAt:
                format: date-time
                type: string
              resource:
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  namespace:
                    type: string
                  resourceVersion:
                    type: string
                  uid:
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
              schedulePriority:
                properties:
                  priority:
                    format: int32
                    type: integer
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
                  scheduling:
                    type: boolean
                type: object
              workloadAffinityGroups:
                properties:
                  affinityGroup:
                    type: string
                  antiAffinityGroup:
                    type: string
                type: object
            required:
            - resource
            type: object
          status:
            properties:
              aggregatedStatus:
                items:
                  properties:
                    applied:
                      type: boolean
                    appliedMessage:
                      type: string
                    clusterName:
                      type: string
                    health:
                      enum:
                      - Healthy
                      - Unhealthy
                      - Unknown
                      type: string
                    status:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              lastScheduledTime:
                format: date-time
                type: string
              schedulerObservedGeneration:
                format: int64
                type: integer
              schedulerObservingAffinityName:
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .spec.resource.kind
      name: Kind
      type: string
    - jsonPath: .status.conditions[?(@.type=="Scheduled")].status
      name: Scheduled
      type: string
    - jsonPath: .status.conditions[?(@.type=="FullyApplied")].status
      name: FullyApplied
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha2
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
              clusters:
                items:
                  properties:
                    components:
                      items:
                        properties:
                          name:
                            type: string
                          replicas:
                            format: int32
                            type: integer
                        required:
                        - name
                        - replicas
                        type: object
                      type: array
                    name:
                      type: string
                    replicas:
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              components:
                items:
                  properties:
                    name:
                      type: string
                    replicaRequirements:
                      properties:
                        nodeClaim:
                          properties:
                            hardNodeAffinity:
                              properties:
                                nodeSelectorTerms:
                                  items:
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
                                      matchFields:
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
                                    type: object
                                    x-kubernetes-map-type: atomic
                                  type: array
                                  x-kubernetes-list-type: atomic
                              required:
                              - nodeSelectorTerms
                              type: object
                              x-kubernetes-map-type: atomic
                            nodeSelector:
                              additionalProperties:
                                type: string
                              type: object
                            tolerations:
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
                          type: object
                        priorityClassName:
                          type: string
                        resourceRequest:
                          additionalProperties:
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          type: object
                      type: object
                    replicas:
                      format: int32
                      type: integer
                  required:
                  - name
                  - replicas
                  type: object
                type: array
              conflictResolution:
                enum:
                - Abort
                - Overwrite
                type: string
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
              gracefulEvictionTasks:
                items:
                  properties:
                    clustersBeforeFailover:
                      items:
                        type: string
                      type: array
                    creationTimestamp:
                      format: date-time
                      type: string
                    fromCluster:
                      type: string
                    gracePeriodSeconds:
                      format: int32
                      type: integer
                    message:
                      type: string
                    preservedLabelState:
                      additionalProperties:
                        type: string
                      type: object
                    producer:
                      type: string
                    purgeMode:
                      enum:
                      - Directly
                      - Gracefully
                      - Never
                      - Immediately
                      - Graciously
                      type: string
                    reason:
                      type: string
                    replicas:
                      format: int32
                      type: integer
                    suppressDeletion:
                      type: boolean
                  required:
                  - fromCluster
                  - producer
                  - reason
                  type: object
                type: array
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
              preserveResourcesOnDeletion:
                type: boolean
              propagateDeps:
                type: boolean
              replicaRequirements:
                properties:
                  namespace:
                    type: string
                  nodeClaim:
                    properties:
                      hardNodeAffinity:
                        properties:
                          nodeSelectorTerms:
                            items:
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
                                matchFields:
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
                              type: object
                              x-kubernetes-map-type: atomic
                            type: array
                            x-kubernetes-list-type: atomic
                        required:
                        - nodeSelectorTerms
                        type: object
                        x-kubernetes-map-type: atomic
                      nodeSelector:
                        additionalProperties:
                          type: string
                        type: object
                      tolerations:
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
                    type: object
                  priorityClassName:
                    type: string
                  resourceRequest:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    type: object
                type: object
              replicas:
                format: int32
                type: integer
              requiredBy:
                items:
                  properties:
                    clusters:
                      items:
                        properties:
                          components:
                            items:
                              properties:
                                name:
                                  type: string
                                replicas:
                                  format: int32
                                  type: integer
                              required:
                              - name
                              - replicas
                              type: object
                            type: array
                          name:
                            type: string
                          replicas:
                            format: int32
                            type: integer
                        required:
                        - name
                        type: object
                      type: array
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - name
                  type: object
                type: array
              rescheduleTriggeredAt:
                format: date-time
                type: string
              resource:
                properties:
                  apiVersion:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  namespace:
                    type: string
                  resourceVersion:
                    type: string
                  uid:
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
              schedulePriority:
                properties:
                  priority:
                    format: int32
                    type: integer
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
                  scheduling:
                    type: boolean
                type: object
              workloadAffinityGroups:
                properties:
                  affinityGroup:
                    type: string
                  antiAffinityGroup:
                    type: string
                type: object
            required:
            - resource
            type: object
          status:
            properties:
              aggregatedStatus:
                items:
                  properties:
                    applied:
                      type: boolean
                    appliedMessage:
                      type: string
                    clusterName:
                      type: string
                    health:
                      enum:
                      - Healthy
                      - Unhealthy
                      - Unknown
                      type: string
                    status:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
              lastScheduledTime:
                format: date-time
                type: string
              schedulerObservedGeneration:
                format: int64
                type: integer
              schedulerObservingAffinityName:
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
