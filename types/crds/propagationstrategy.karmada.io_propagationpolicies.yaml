---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: propagationpolicies.propagationstrategy.karmada.io
spec:
  group: propagationstrategy.karmada.io
  names:
    kind: PropagationPolicy
    listKind: PropagationPolicyList
    plural: propagationpolicies
    singular: propagationpolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: PropagationPolicy sends objects of its namespace to member clusters.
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
              association:
                description: Association sends along what an object refers to, such
                  as its ConfigMaps.
                type: boolean
              placement:
                description: Placement says which clusters get the objects.
                properties:
                  clusterAffinity:
                    description: ClusterAffinity limits the candidates. Unset means
                      all clusters.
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
                  spreadConstraints:
                    description: SpreadConstraints bound how many clusters, regions,
                      zones or other groups are used. All hold together.
                    items:
                      properties:
                        maximum:
                          description: Maximum is the most groups to use. 0 means
                            no limit.
                          type: integer
                        minimum:
                          description: Minimum is the fewest groups to use. 0 means
                            1.
                          type: integer
                        spreadByField:
                          description: SpreadByField groups clusters by cluster, region,
                            zone or provider. It excludes spreadByLabel. With neither,
                            each cluster is a group.
                          type: string
                        spreadByLabel:
                          description: SpreadByLabel groups clusters by their value
                            of this label.
                          type: string
                      type: object
                    type: array
                type: object
              resourceSelectors:
                description: ResourceSelectors, if empty, match all of the namespace
                  but Secrets and objects that have a controller.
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
              schedulerName:
                description: SchedulerName leaves the choice of clusters to another
                  program, unless it is empty, "default" or "default-scheduler".
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
