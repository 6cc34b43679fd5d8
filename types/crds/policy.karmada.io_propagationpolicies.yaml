---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: propagationpolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: PropagationPolicy
    listKind: PropagationPolicyList
    plural: propagationpolicies
    shortNames:
    - pp
    singular: propagationpolicy
  scope: Namespaced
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
        description: PropagationPolicy sends objects of its own namespace to member
          clusters.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which objects the policy claims and where they
              go.
            properties:
              activationPreference:
                description: 'ActivationPreference would put off the effect of a policy
                  edit. Not supported: it is reported, and the policy makes and changes
                  no binding.'
                enum:
                - Lazy
                type: string
              association:
                description: Association is an older name for PropagateDeps.
                type: boolean
              conflictResolution:
                description: ConflictResolution says what happens to an object of
                  the same name in a member cluster. Abort, the default, leaves it
                  alone. Overwrite takes it over.
                enum:
                - Abort
                - Overwrite
                type: string
              dependentOverrides:
                description: DependentOverrides names override policies that must
                  exist before anything is sent.
                items:
                  type: string
                type: array
              failover:
                description: Failover says how a workload leaves a cluster.
                properties:
                  application:
                    description: Application moves a workload off a cluster where
                      it stays unhealthy. Unset leaves it there.
                    properties:
                      decisionConditions:
                        description: DecisionConditions says how long the workload
                          may be unhealthy.
                        properties:
                          tolerationSeconds:
                            description: TolerationSeconds is how long the workload
                              may be unhealthy before it is moved. It defaults to
                              300.
                            format: int32
                            type: integer
                        type: object
                      gracePeriodSeconds:
                        description: GracePeriodSeconds is how long the failed copy
                          is kept at most under Gracefully. It defaults to 600.
                        format: int32
                        type: integer
                      purgeMode:
                        description: 'PurgeMode says when the failed copy is deleted:
                          Gracefully once the others are healthy or the grace period
                          is over, Directly before another starts, or Never. Unset
                          follows cluster.purgeMode. Immediately and Graciously are
                          older spellings.'
                        enum:
                        - Directly
                        - Gracefully
                        - Never
                        - Immediately
                        - Graciously
                        type: string
                      statePreservation:
                        description: 'StatePreservation would carry status to the
                          next cluster. Not supported: it is reported, and scheduling
                          goes on without it.'
                        properties:
                          rules:
                            description: Rules lists the status fields to carry over.
                            items:
                              properties:
                                aliasLabelName:
                                  description: AliasLabelName names the label that
                                    would get the value.
                                  type: string
                                jsonPath:
                                  description: JSONPath points at the value in the
                                    status.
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
                    description: Cluster says how a workload leaves a cluster for
                      any other reason, such as a taint or a policy edit.
                    properties:
                      purgeMode:
                        description: 'PurgeMode says when the old copy is deleted:
                          Gracefully, the default, once the others are healthy, or
                          Directly before another starts.'
                        enum:
                        - Directly
                        - Gracefully
                        type: string
                      statePreservation:
                        description: 'StatePreservation would carry status to the
                          next cluster. Not supported: it is reported, and scheduling
                          goes on without it.'
                        properties:
                          rules:
                            description: Rules lists the status fields to carry over.
                            items:
                              properties:
                                aliasLabelName:
                                  description: AliasLabelName names the label that
                                    would get the value.
                                  type: string
                                jsonPath:
                                  description: JSONPath points at the value in the
                                    status.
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
                description: Placement says which clusters get the objects.
                properties:
                  clusterAffinities:
                    description: ClusterAffinities are tried one at a time, until
                      one yields a placement.
                    items:
                      properties:
                        affinityName:
                          description: AffinityName is a label key of at most 32 characters,
                            unique in the list.
                          type: string
                        clusterNames:
                          description: ClusterNames admits only these clusters. Empty
                            admits all.
                          items:
                            type: string
                          type: array
                        exclude:
                          description: ExcludeClusters names clusters to leave out.
                            It wins over clusterNames.
                          items:
                            type: string
                          type: array
                        fieldSelector:
                          description: FieldSelector matches clusters by provider,
                            region and zone.
                          properties:
                            matchExpressions:
                              description: MatchExpressions take the operators In,
                                NotIn, Exists and DoesNotExist.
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
                        overflowAffinities:
                          description: 'OverflowAffinities would take what the term
                            has no room for. Not supported: it is reported, and the
                            policy makes and changes no binding.'
                          items:
                            properties:
                              affinityName:
                                description: AffinityName names this group of clusters.
                                type: string
                              clusterNames:
                                description: ClusterNames admits only these clusters.
                                  Empty admits all.
                                items:
                                  type: string
                                type: array
                              exclude:
                                description: ExcludeClusters names clusters to leave
                                  out. It wins over clusterNames.
                                items:
                                  type: string
                                type: array
                              fieldSelector:
                                description: FieldSelector matches clusters by provider,
                                  region and zone.
                                properties:
                                  matchExpressions:
                                    description: MatchExpressions take the operators
                                      In, NotIn, Exists and DoesNotExist.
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
                                description: LabelSelector matches clusters by their
                                  labels.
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
                    description: ClusterAffinity limits the candidates. It excludes
                      ClusterAffinities.
                    properties:
                      clusterNames:
                        description: ClusterNames admits only these clusters. Empty
                          admits all.
                        items:
                          type: string
                        type: array
                      exclude:
                        description: ExcludeClusters names clusters to leave out.
                          It wins over clusterNames.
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
                  clusterTolerations:
                    description: ClusterTolerations let the objects go to, and stay
                      on, clusters with these taints.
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
                    description: ReplicaScheduling, if unset, gives every selected
                      cluster all the replicas.
                    properties:
                      replicaDivisionPreference:
                        description: ReplicaDivisionPreference is Weighted, the default,
                          to divide by weights, or Aggregated to fill few clusters.
                        enum:
                        - Aggregated
                        - Weighted
                        type: string
                      replicaSchedulingType:
                        description: ReplicaSchedulingType is Divided, the default,
                          to give each cluster a share, or Duplicated to give each
                          all the replicas.
                        enum:
                        - Duplicated
                        - Divided
                        type: string
                      weightPreference:
                        description: WeightPreference, if unset, weighs all clusters
                          alike.
                        properties:
                          dynamicWeight:
                            description: DynamicWeight set to AvailableReplicas weighs
                              clusters by their free room, in place of staticWeightList.
                            enum:
                            - AvailableReplicas
                            type: string
                          staticWeightList:
                            description: StaticWeightList gives a cluster the largest
                              weight among the entries that match it.
                            items:
                              properties:
                                targetCluster:
                                  description: TargetCluster picks the clusters that
                                    each get this weight.
                                  properties:
                                    clusterNames:
                                      description: ClusterNames admits only these
                                        clusters. Empty admits all.
                                      items:
                                        type: string
                                      type: array
                                    exclude:
                                      description: ExcludeClusters names clusters
                                        to leave out. It wins over clusterNames.
                                      items:
                                        type: string
                                      type: array
                                    fieldSelector:
                                      description: FieldSelector matches clusters
                                        by provider, region and zone.
                                      properties:
                                        matchExpressions:
                                          description: MatchExpressions take the operators
                                            In, NotIn, Exists and DoesNotExist.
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
                                      description: LabelSelector matches clusters
                                        by their labels.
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
                                  description: Weight is at least 1.
                                  format: int64
                                  type: integer
                              required:
                              - weight
                              type: object
                            type: array
                        type: object
                    type: object
                  spreadConstraints:
                    description: SpreadConstraints bound how many clusters, regions,
                      zones or other groups are used. All hold together.
                    items:
                      properties:
                        maxGroups:
                          description: MaxGroups is the most groups to use. 0 means
                            no limit.
                          type: integer
                        minGroups:
                          description: MinGroups is the fewest groups to use. 0 means
                            1.
                          type: integer
                        spreadByField:
                          description: SpreadByField groups clusters by cluster, region,
                            zone or provider. It excludes spreadByLabel. With neither,
                            each cluster is a group.
                          enum:
                          - cluster
                          - region
                          - zone
                          - provider
                          type: string
                        spreadByLabel:
                          description: SpreadByLabel groups clusters by their value
                            of this label.
                          type: string
                      type: object
                    type: array
                  workloadAffinity:
                    description: 'WorkloadAffinity would keep workloads together or
                      apart. Not supported: it is reported, and the policy makes and
                      changes no binding.'
                    properties:
                      affinity:
                        description: Affinity would keep a group of workloads on the
                          same clusters.
                        properties:
                          groupByLabelKey:
                            description: GroupByLabelKey names the label whose value
                              makes a group.
                            type: string
                        required:
                        - groupByLabelKey
                        type: object
                      antiAffinity:
                        description: AntiAffinity would keep a group of workloads
                          on different clusters.
                        properties:
                          groupByLabelKey:
                            description: GroupByLabelKey names the label whose value
                              makes a group.
                            type: string
                        required:
                        - groupByLabelKey
                        type: object
                    type: object
                type: object
              preemption:
                description: Preemption is Always to take objects from a policy of
                  lower priority or, for a namespaced policy, from any cluster policy.
                  It defaults to Never.
                enum:
                - Always
                - Never
                type: string
              preserveResourcesOnDeletion:
                description: PreserveResourcesOnDeletion leaves the members' objects
                  in place when their Works go.
                type: boolean
              priority:
                description: Priority decides among policies that match an unclaimed
                  object. The highest wins.
                format: int32
                type: integer
              propagateDeps:
                description: PropagateDeps sends along what an object refers to, such
                  as its ConfigMaps.
                type: boolean
              resourceSelectors:
                description: ResourceSelectors must not be empty. An object needs
                  to match only one.
                items:
                  properties:
                    apiVersion:
                      description: APIVersion is the objects' group and version, such
                        as apps/v1.
                      type: string
                    kind:
                      description: Kind is the objects' kind.
                      type: string
                    labelSelector:
                      description: LabelSelector picks objects by their labels. Without
                        it or a name, all of the kind match.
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
                      description: Name picks one object, and LabelSelector is then
                        ignored.
                      type: string
                    namespace:
                      description: Namespace defaults to the policy's. In a cluster-scoped
                        policy, empty means any.
                      type: string
                  required:
                  - apiVersion
                  - kind
                  type: object
                type: array
              schedulePriority:
                description: 'SchedulePriority would order the scheduler''s queue.
                  Not supported: it is reported, and scheduling goes on without it.'
                properties:
                  priorityClassName:
                    description: PriorityClassName names the priority class.
                    type: string
                  priorityClassSource:
                    description: PriorityClassSource is the kind of the priority class.
                    enum:
                    - KubePriorityClass
                    type: string
                required:
                - priorityClassName
                - priorityClassSource
                type: object
              schedulerName:
                description: SchedulerName leaves the choice of clusters to another
                  program, unless it is empty, "default" or "default-scheduler".
                type: string
              suspension:
                description: Suspension stops writes and deletions in member clusters.
                  Works are still kept up to date.
                properties:
                  dispatching:
                    description: Dispatching suspends every cluster. It excludes DispatchingOnClusters.
                    type: boolean
                  dispatchingOnClusters:
                    description: DispatchingOnClusters suspends only some clusters.
                    properties:
                      clusterNames:
                        description: ClusterNames names the clusters that are suspended.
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
