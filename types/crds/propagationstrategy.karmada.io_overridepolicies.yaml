---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: overridepolicies.propagationstrategy.karmada.io
spec:
  group: propagationstrategy.karmada.io
  names:
    kind: OverridePolicy
    listKind: OverridePolicyList
    plural: overridepolicies
    singular: overridepolicy
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: OverridePolicy edits objects of its own namespace on their way
          to a cluster.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which objects are edited, for which clusters, and
              how.
            properties:
              overriders:
                description: Overriders are the edits.
                properties:
                  plaintext:
                    description: Plaintext holds JSON Patch operations, which run
                      in order.
                    items:
                      properties:
                        operator:
                          description: Operator is Add, Remove or Replace. Lower case
                            is accepted too, and Update for Replace.
                          type: string
                        path:
                          description: Path is a JSON Pointer into the object, such
                            as /spec/replicas.
                          type: string
                        value:
                          description: Value is any JSON value.
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - operator
                      - path
                      type: object
                    type: array
                type: object
              resourceSelectors:
                description: ResourceSelectors, if empty, match every object.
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
              targetCluster:
                description: TargetCluster, if empty, matches every cluster.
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
