---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clusterresourcebindings.work.karmada.io
spec:
  group: work.karmada.io
  names:
    kind: ClusterResourceBinding
    listKind: ClusterResourceBindingList
    plural: clusterresourcebindings
    shortNames:
    - crb
    singular: clusterresourcebinding
  scope: Cluster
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
        description: ClusterResourceBinding records where a cluster-scoped object
          goes, and how it fares there. It has the fields of v1alpha2.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds what the scheduler needs, much of it copied from
              the policy, and what it decided.
            properties:
              clusters:
                description: Clusters is the scheduler's result, sorted by name.
                items:
                  properties:
                    components:
                      description: Components would give its share of each component.
                        Not supported.
                      items:
                        properties:
                          name:
                            description: Name is the component's name.
                            type: string
                          replicas:
                            description: Replicas is the component's number of replicas.
                            format: int32
                            type: integer
                        required:
                        - name
                        - replicas
                        type: object
                      type: array
                    name:
                      description: Name is the cluster's name.
                      type: string
                    replicas:
                      description: Replicas is the cluster's share.
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              components:
                description: 'Components describes a workload with several pod templates.
                  Not supported: it is reported, and the binding and its Works are
                  left alone.'
                items:
                  properties:
                    name:
                      description: Name is the component's name.
                      type: string
                    replicaRequirements:
                      description: ReplicaRequirements is what one of them needs.
                      properties:
                        nodeClaim:
                          description: 'NodeClaim describes the nodes that a replica
                            can run on. Not supported: it is reported, and plays no
                            part in estimating room.'
                          properties:
                            hardNodeAffinity:
                              description: HardNodeAffinity is the pods' required
                                node affinity.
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
                              description: NodeSelector is the pods' node selector.
                              type: object
                            tolerations:
                              description: Tolerations are the pods' tolerations.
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
                          description: 'PriorityClassName is the replicas'' priority
                            class. Not supported: it is reported, and plays no part
                            in estimating room.'
                          type: string
                        resourceRequest:
                          additionalProperties:
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          description: ResourceRequest is what one replica requests.
                          type: object
                      type: object
                    replicas:
                      description: Replicas is the component's number of replicas.
                      format: int32
                      type: integer
                  required:
                  - name
                  - replicas
                  type: object
                type: array
              conflictResolution:
                description: ConflictResolution says what happens to an object of
                  the same name in a member cluster. Abort, the default, leaves it
                  alone. Overwrite takes it over.
                enum:
                - Abort
                - Overwrite
                type: string
              failover:
                description: Failover says how the workload leaves a cluster.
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
              gracefulEvictionTasks:
                description: GracefulEvictionTasks lists the clusters that have left
                  Clusters and still have their copy.
                items:
                  properties:
                    clustersBeforeFailover:
                      description: 'ClustersBeforeFailover lists the clusters before
                        the move. Not supported: it is reported.'
                      items:
                        type: string
                      type: array
                    creationTimestamp:
                      description: CreationTimestamp is when the move began.
                      format: date-time
                      type: string
                    fromCluster:
                      description: FromCluster names the cluster that the workload
                        is leaving.
                      type: string
                    gracePeriodSeconds:
                      description: GracePeriodSeconds, if set, ends the task that
                        long after its creation, whatever the other clusters' health.
                      format: int32
                      type: integer
                    message:
                      description: Message explains the reason to people.
                      type: string
                    preservedLabelState:
                      additionalProperties:
                        type: string
                      description: 'PreservedLabelState would carry state to the next
                        cluster. Not supported: it is reported, and scheduling goes
                        on without it.'
                      type: object
                    producer:
                      description: Producer names what began the move.
                      type: string
                    purgeMode:
                      description: 'PurgeMode says when the copy is deleted: Gracefully,
                        the default, once the others are healthy, Directly before
                        another starts, or Never. Immediately and Graciously are older
                        spellings.'
                      enum:
                      - Directly
                      - Gracefully
                      - Never
                      - Immediately
                      - Graciously
                      type: string
                    reason:
                      description: Reason is TaintUntolerated, ApplicationFailure,
                        Rebalanced or PlacementChanged.
                      type: string
                    replicas:
                      description: Replicas is the share that the cluster had.
                      format: int32
                      type: integer
                    suppressDeletion:
                      description: SuppressDeletion keeps the copy while it is true.
                        False has the copy deleted at once.
                      type: boolean
                  required:
                  - fromCluster
                  - producer
                  - reason
                  type: object
                type: array
              placement:
                description: Placement, if unset, leaves Clusters to whoever wrote
                  the binding.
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
              preserveResourcesOnDeletion:
                description: PreserveResourcesOnDeletion leaves the member clusters'
                  objects in place when their Works go.
                type: boolean
              propagateDeps:
                description: PropagateDeps sends along what the object refers to,
                  such as its ConfigMaps.
                type: boolean
              replicaRequirements:
                description: ReplicaRequirements is what one replica needs, for estimating
                  a cluster's room.
                properties:
                  namespace:
                    description: 'Namespace is the replicas'' namespace. Not supported:
                      it is reported, and plays no part in estimating room.'
                    type: string
                  nodeClaim:
                    description: 'NodeClaim describes the nodes that a replica can
                      run on. Not supported: it is reported, and plays no part in
                      estimating room.'
                    properties:
                      hardNodeAffinity:
                        description: HardNodeAffinity is the pods' required node affinity.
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
                        description: NodeSelector is the pods' node selector.
                        type: object
                      tolerations:
                        description: Tolerations are the pods' tolerations.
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
                    description: 'PriorityClassName is the replicas'' priority class.
                      Not supported: it is reported, and plays no part in estimating
                      room.'
                    type: string
                  resourceRequest:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: ResourceRequest is what one replica requests.
                    type: object
                type: object
              replicas:
                description: Replicas is the template's count, or 0 for a kind that
                  has none.
                format: int32
                type: integer
              requiredBy:
                description: RequiredBy lists the bindings that depend on this object.
                  It also goes wherever they go.
                items:
                  properties:
                    clusters:
                      description: Clusters lists the clusters that it goes to.
                      items:
                        properties:
                          components:
                            description: Components would give its share of each component.
                              Not supported.
                            items:
                              properties:
                                name:
                                  description: Name is the component's name.
                                  type: string
                                replicas:
                                  description: Replicas is the component's number
                                    of replicas.
                                  format: int32
                                  type: integer
                              required:
                              - name
                              - replicas
                              type: object
                            type: array
                          name:
                            description: Name is the cluster's name.
                            type: string
                          replicas:
                            description: Replicas is the cluster's share.
                            format: int32
                            type: integer
                        required:
                        - name
                        type: object
                      type: array
                    name:
                      description: Name is the dependant binding's name.
                      type: string
                    namespace:
                      description: Namespace is the dependant binding's namespace.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              rescheduleTriggeredAt:
                description: RescheduleTriggeredAt asks for a placement from scratch,
                  if it is later than the status's LastScheduledTime.
                format: date-time
                type: string
              resource:
                description: 'Resource is the template: the object that is propagated.
                  Its kind and name cannot change.'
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
                  resourceVersion:
                    description: ResourceVersion is a version of the object that was
                      seen on the hub.
                    type: string
                  uid:
                    description: UID tells the object from another of the same name.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - message: kind and name cannot change; make a new binding for another
                    object
                  rule: self.kind == oldSelf.kind && self.name == oldSelf.name
              schedulePriority:
                description: 'SchedulePriority would order the scheduler''s queue.
                  Not supported: it is reported, and scheduling goes on without it.'
                properties:
                  priority:
                    description: Priority is the binding's rank.
                    format: int32
                    type: integer
                type: object
              schedulerName:
                description: SchedulerName leaves the choice of clusters to another
                  program, unless it is empty, "default" or "default-scheduler".
                type: string
              suspension:
                description: Suspension stops scheduling, or writes to member clusters.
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
                  scheduling:
                    description: Scheduling freezes the binding's clusters. Policy
                      edits leave it alone.
                    type: boolean
                type: object
              workloadAffinityGroups:
                description: 'WorkloadAffinityGroups would keep workloads together
                  or apart. Not supported: it is reported, and scheduling goes on
                  without it.'
                properties:
                  affinityGroup:
                    description: AffinityGroup names the group to stay with.
                    type: string
                  antiAffinityGroup:
                    description: AntiAffinityGroup names the group to avoid.
                    type: string
                type: object
            required:
            - resource
            type: object
          status:
            description: Status reports on scheduling and on each cluster.
            properties:
              aggregatedStatus:
                description: AggregatedStatus has an item for each Work, sorted by
                  cluster name.
                items:
                  properties:
                    applied:
                      description: Applied is set if the object is applied in the
                        cluster.
                      type: boolean
                    appliedMessage:
                      description: AppliedMessage says why the object is not applied.
                      type: string
                    clusterName:
                      description: ClusterName is the cluster's name.
                      type: string
                    health:
                      description: Health is Healthy, Unhealthy or Unknown.
                      enum:
                      - Healthy
                      - Unhealthy
                      - Unknown
                      type: string
                    status:
                      description: Status is that of the member's object.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                description: Conditions say whether the object is scheduled, and whether
                  it is applied in every cluster.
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
                description: LastScheduledTime is when the binding was last placed.
                format: date-time
                type: string
              schedulerObservedGeneration:
                description: SchedulerObservedGeneration is the generation that the
                  scheduler last dealt with.
                format: int64
                type: integer
              schedulerObservingAffinityName:
                description: SchedulerObservedAffinityName is the affinity term in
                  use.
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
        description: ClusterResourceBinding records where a cluster-scoped object
          goes, and how it fares there.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec holds what the scheduler needs, much of it copied from
              the policy, and what it decided.
            properties:
              clusters:
                description: Clusters is the scheduler's result, sorted by name.
                items:
                  properties:
                    components:
                      description: Components would give its share of each component.
                        Not supported.
                      items:
                        properties:
                          name:
                            description: Name is the component's name.
                            type: string
                          replicas:
                            description: Replicas is the component's number of replicas.
                            format: int32
                            type: integer
                        required:
                        - name
                        - replicas
                        type: object
                      type: array
                    name:
                      description: Name is the cluster's name.
                      type: string
                    replicas:
                      description: Replicas is the cluster's share.
                      format: int32
                      type: integer
                  required:
                  - name
                  type: object
                type: array
              components:
                description: 'Components describes a workload with several pod templates.
                  Not supported: it is reported, and the binding and its Works are
                  left alone.'
                items:
                  properties:
                    name:
                      description: Name is the component's name.
                      type: string
                    replicaRequirements:
                      description: ReplicaRequirements is what one of them needs.
                      properties:
                        nodeClaim:
                          description: 'NodeClaim describes the nodes that a replica
                            can run on. Not supported: it is reported, and plays no
                            part in estimating room.'
                          properties:
                            hardNodeAffinity:
                              description: HardNodeAffinity is the pods' required
                                node affinity.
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
                              description: NodeSelector is the pods' node selector.
                              type: object
                            tolerations:
                              description: Tolerations are the pods' tolerations.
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
                          description: 'PriorityClassName is the replicas'' priority
                            class. Not supported: it is reported, and plays no part
                            in estimating room.'
                          type: string
                        resourceRequest:
                          additionalProperties:
                            maxLength: 100
                            pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                            x-kubernetes-preserve-unknown-fields: true
                          description: ResourceRequest is what one replica requests.
                          type: object
                      type: object
                    replicas:
                      description: Replicas is the component's number of replicas.
                      format: int32
                      type: integer
                  required:
                  - name
                  - replicas
                  type: object
                type: array
              conflictResolution:
                description: ConflictResolution says what happens to an object of
                  the same name in a member cluster. Abort, the default, leaves it
                  alone. Overwrite takes it over.
                enum:
                - Abort
                - Overwrite
                type: string
              failover:
                description: Failover says how the workload leaves a cluster.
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
              gracefulEvictionTasks:
                description: GracefulEvictionTasks lists the clusters that have left
                  Clusters and still have their copy.
                items:
                  properties:
                    clustersBeforeFailover:
                      description: 'ClustersBeforeFailover lists the clusters before
                        the move. Not supported: it is reported.'
                      items:
                        type: string
                      type: array
                    creationTimestamp:
                      description: CreationTimestamp is when the move began.
                      format: date-time
                      type: string
                    fromCluster:
                      description: FromCluster names the cluster that the workload
                        is leaving.
                      type: string
                    gracePeriodSeconds:
                      description: GracePeriodSeconds, if set, ends the task that
                        long after its creation, whatever the other clusters' health.
                      format: int32
                      type: integer
                    message:
                      description: Message explains the reason to people.
                      type: string
                    preservedLabelState:
                      additionalProperties:
                        type: string
                      description: 'PreservedLabelState would carry state to the next
                        cluster. Not supported: it is reported, and scheduling goes
                        on without it.'
                      type: object
                    producer:
                      description: Producer names what began the move.
                      type: string
                    purgeMode:
                      description: 'PurgeMode says when the copy is deleted: Gracefully,
                        the default, once the others are healthy, Directly before
                        another starts, or Never. Immediately and Graciously are older
                        spellings.'
                      enum:
                      - Directly
                      - Gracefully
                      - Never
                      - Immediately
                      - Graciously
                      type: string
                    reason:
                      description: Reason is TaintUntolerated, ApplicationFailure,
                        Rebalanced or PlacementChanged.
                      type: string
                    replicas:
                      description: Replicas is the share that the cluster had.
                      format: int32
                      type: integer
                    suppressDeletion:
                      description: SuppressDeletion keeps the copy while it is true.
                        False has the copy deleted at once.
                      type: boolean
                  required:
                  - fromCluster
                  - producer
                  - reason
                  type: object
                type: array
              placement:
                description: Placement, if unset, leaves Clusters to whoever wrote
                  the binding.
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
              preserveResourcesOnDeletion:
                description: PreserveResourcesOnDeletion leaves the member clusters'
                  objects in place when their Works go.
                type: boolean
              propagateDeps:
                description: PropagateDeps sends along what the object refers to,
                  such as its ConfigMaps.
                type: boolean
              replicaRequirements:
                description: ReplicaRequirements is what one replica needs, for estimating
                  a cluster's room.
                properties:
                  namespace:
                    description: 'Namespace is the replicas'' namespace. Not supported:
                      it is reported, and plays no part in estimating room.'
                    type: string
                  nodeClaim:
                    description: 'NodeClaim describes the nodes that a replica can
                      run on. Not supported: it is reported, and plays no part in
                      estimating room.'
                    properties:
                      hardNodeAffinity:
                        description: HardNodeAffinity is the pods' required node affinity.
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
                        description: NodeSelector is the pods' node selector.
                        type: object
                      tolerations:
                        description: Tolerations are the pods' tolerations.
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
                    description: 'PriorityClassName is the replicas'' priority class.
                      Not supported: it is reported, and plays no part in estimating
                      room.'
                    type: string
                  resourceRequest:
                    additionalProperties:
                      maxLength: 100
                      pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                      x-kubernetes-preserve-unknown-fields: true
                    description: ResourceRequest is what one replica requests.
                    type: object
                type: object
              replicas:
                description: Replicas is the template's count, or 0 for a kind that
                  has none.
                format: int32
                type: integer
              requiredBy:
                description: RequiredBy lists the bindings that depend on this object.
                  It also goes wherever they go.
                items:
                  properties:
                    clusters:
                      description: Clusters lists the clusters that it goes to.
                      items:
                        properties:
                          components:
                            description: Components would give its share of each component.
                              Not supported.
                            items:
                              properties:
                                name:
                                  description: Name is the component's name.
                                  type: string
                                replicas:
                                  description: Replicas is the component's number
                                    of replicas.
                                  format: int32
                                  type: integer
                              required:
                              - name
                              - replicas
                              type: object
                            type: array
                          name:
                            description: Name is the cluster's name.
                            type: string
                          replicas:
                            description: Replicas is the cluster's share.
                            format: int32
                            type: integer
                        required:
                        - name
                        type: object
                      type: array
                    name:
                      description: Name is the dependant binding's name.
                      type: string
                    namespace:
                      description: Namespace is the dependant binding's namespace.
                      type: string
                  required:
                  - name
                  type: object
                type: array
              rescheduleTriggeredAt:
                description: RescheduleTriggeredAt asks for a placement from scratch,
                  if it is later than the status's LastScheduledTime.
                format: date-time
                type: string
              resource:
                description: 'Resource is the template: the object that is propagated.
                  Its kind and name cannot change.'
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
                  resourceVersion:
                    description: ResourceVersion is a version of the object that was
                      seen on the hub.
                    type: string
                  uid:
                    description: UID tells the object from another of the same name.
                    type: string
                required:
                - apiVersion
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - message: kind and name cannot change; make a new binding for another
                    object
                  rule: self.kind == oldSelf.kind && self.name == oldSelf.name
              schedulePriority:
                description: 'SchedulePriority would order the scheduler''s queue.
                  Not supported: it is reported, and scheduling goes on without it.'
                properties:
                  priority:
                    description: Priority is the binding's rank.
                    format: int32
                    type: integer
                type: object
              schedulerName:
                description: SchedulerName leaves the choice of clusters to another
                  program, unless it is empty, "default" or "default-scheduler".
                type: string
              suspension:
                description: Suspension stops scheduling, or writes to member clusters.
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
                  scheduling:
                    description: Scheduling freezes the binding's clusters. Policy
                      edits leave it alone.
                    type: boolean
                type: object
              workloadAffinityGroups:
                description: 'WorkloadAffinityGroups would keep workloads together
                  or apart. Not supported: it is reported, and scheduling goes on
                  without it.'
                properties:
                  affinityGroup:
                    description: AffinityGroup names the group to stay with.
                    type: string
                  antiAffinityGroup:
                    description: AntiAffinityGroup names the group to avoid.
                    type: string
                type: object
            required:
            - resource
            type: object
          status:
            description: Status reports on scheduling and on each cluster.
            properties:
              aggregatedStatus:
                description: AggregatedStatus has an item for each Work, sorted by
                  cluster name.
                items:
                  properties:
                    applied:
                      description: Applied is set if the object is applied in the
                        cluster.
                      type: boolean
                    appliedMessage:
                      description: AppliedMessage says why the object is not applied.
                      type: string
                    clusterName:
                      description: ClusterName is the cluster's name.
                      type: string
                    health:
                      description: Health is Healthy, Unhealthy or Unknown.
                      enum:
                      - Healthy
                      - Unhealthy
                      - Unknown
                      type: string
                    status:
                      description: Status is that of the member's object.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                description: Conditions say whether the object is scheduled, and whether
                  it is applied in every cluster.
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
                description: LastScheduledTime is when the binding was last placed.
                format: date-time
                type: string
              schedulerObservedGeneration:
                description: SchedulerObservedGeneration is the generation that the
                  scheduler last dealt with.
                format: int64
                type: integer
              schedulerObservingAffinityName:
                description: SchedulerObservedAffinityName is the affinity term in
                  use.
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
