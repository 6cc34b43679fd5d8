---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clusteroverridepolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: ClusterOverridePolicy
    listKind: ClusterOverridePolicyList
    plural: clusteroverridepolicies
    shortNames:
    - cop
    singular: clusteroverridepolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: ClusterOverridePolicy edits any object on its way to a cluster,
          before the namespaced policies do.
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
              overrideRules:
                description: OverrideRules apply in order. They exclude TargetCluster
                  and Overriders, which together form a single rule.
                items:
                  properties:
                    overriders:
                      description: Overriders are the edits. They run in the order
                        image, command, args, labels, annotations, field, plaintext.
                      properties:
                        annotationsOverrider:
                          description: AnnotationsOverrider edits the object's own
                            annotations, never a pod template's.
                          items:
                            properties:
                              operator:
                                description: Operator is add to set each key, replace
                                  to set those that exist, or remove to drop each.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              value:
                                additionalProperties:
                                  type: string
                                description: Value holds the keys and their values.
                                type: object
                            required:
                            - operator
                            type: object
                          type: array
                        argsOverrider:
                          description: ArgsOverrider edits a container's arguments.
                          items:
                            properties:
                              containerName:
                                description: ContainerName names the container to
                                  edit.
                                type: string
                              operator:
                                description: Operator is add to append the items,
                                  or remove to drop every equal item.
                                enum:
                                - add
                                - remove
                                type: string
                              value:
                                description: Value lists the items.
                                items:
                                  type: string
                                type: array
                            required:
                            - containerName
                            - operator
                            type: object
                          type: array
                        commandOverrider:
                          description: CommandOverrider edits a container's command.
                          items:
                            properties:
                              containerName:
                                description: ContainerName names the container to
                                  edit.
                                type: string
                              operator:
                                description: Operator is add to append the items,
                                  or remove to drop every equal item.
                                enum:
                                - add
                                - remove
                                type: string
                              value:
                                description: Value lists the items.
                                items:
                                  type: string
                                type: array
                            required:
                            - containerName
                            - operator
                            type: object
                          type: array
                        fieldOverrider:
                          description: FieldOverrider edits a JSON or YAML document
                            that is held in a string.
                          items:
                            description: FieldOverrider edits a JSON or YAML document
                              that is held in a string.
                            properties:
                              fieldPath:
                                description: FieldPath is a JSON Pointer to the string.
                                type: string
                              json:
                                description: JSON holds the edits if the string is
                                  JSON. It excludes yaml.
                                items:
                                  properties:
                                    operator:
                                      description: Operator is add to set a key or
                                        insert into a list, or replace or remove for
                                        a value that exists.
                                      enum:
                                      - add
                                      - remove
                                      - replace
                                      type: string
                                    subPath:
                                      description: SubPath is a JSON Pointer into
                                        the document.
                                      type: string
                                    value:
                                      description: Value is any JSON value, for add
                                        and replace.
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - operator
                                  - subPath
                                  type: object
                                type: array
                              yaml:
                                description: YAML holds the edits if the string is
                                  YAML. Its comments are kept.
                                items:
                                  properties:
                                    operator:
                                      description: Operator is add to set a key or
                                        insert into a list, or replace or remove for
                                        a value that exists.
                                      enum:
                                      - add
                                      - remove
                                      - replace
                                      type: string
                                    subPath:
                                      description: SubPath is a JSON Pointer into
                                        the document.
                                      type: string
                                    value:
                                      description: Value is any JSON value, for add
                                        and replace.
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - operator
                                  - subPath
                                  type: object
                                type: array
                            required:
                            - fieldPath
                            type: object
                          type: array
                        imageOverrider:
                          description: ImageOverrider edits the registry, repository
                            or tag of images.
                          items:
                            properties:
                              component:
                                description: 'Component is the part of the image to
                                  edit: Registry, Repository or Tag. Tag covers the
                                  digest too.'
                                enum:
                                - Registry
                                - Repository
                                - Tag
                                type: string
                              operator:
                                description: Operator is add to append to the component,
                                  replace to set it, or remove to drop it.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              predicate:
                                description: Predicate, if unset, means the image
                                  of every container.
                                properties:
                                  path:
                                    description: Path is a JSON Pointer.
                                    type: string
                                required:
                                - path
                                type: object
                              value:
                                description: Value is the text to append or set.
                                type: string
                            required:
                            - component
                            - operator
                            type: object
                          type: array
                        labelsOverrider:
                          description: LabelsOverrider edits the object's own labels,
                            never a pod template's.
                          items:
                            properties:
                              operator:
                                description: Operator is add to set each key, replace
                                  to set those that exist, or remove to drop each.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              value:
                                additionalProperties:
                                  type: string
                                description: Value holds the keys and their values.
                                type: object
                            required:
                            - operator
                            type: object
                          type: array
                        plaintext:
                          description: Plaintext holds JSON Patch operations on the
                            object.
                          items:
                            properties:
                              operator:
                                description: Operator is add to set a key or insert
                                  into a list, or replace or remove for a value that
                                  exists.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              path:
                                description: Path is a JSON Pointer into the object,
                                  such as /spec/replicas.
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
                    targetCluster:
                      description: TargetCluster, if unset, matches every cluster.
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
                      type: object
                  type: object
                type: array
              overriders:
                description: Overriders are the edits of a policy with a single rule.
                  They exclude overrideRules.
                properties:
                  annotationsOverrider:
                    description: AnnotationsOverrider edits the object's own annotations,
                      never a pod template's.
                    items:
                      properties:
                        operator:
                          description: Operator is add to set each key, replace to
                            set those that exist, or remove to drop each.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        value:
                          additionalProperties:
                            type: string
                          description: Value holds the keys and their values.
                          type: object
                      required:
                      - operator
                      type: object
                    type: array
                  argsOverrider:
                    description: ArgsOverrider edits a container's arguments.
                    items:
                      properties:
                        containerName:
                          description: ContainerName names the container to edit.
                          type: string
                        operator:
                          description: Operator is add to append the items, or remove
                            to drop every equal item.
                          enum:
                          - add
                          - remove
                          type: string
                        value:
                          description: Value lists the items.
                          items:
                            type: string
                          type: array
                      required:
                      - containerName
                      - operator
                      type: object
                    type: array
                  commandOverrider:
                    description: CommandOverrider edits a container's command.
                    items:
                      properties:
                        containerName:
                          description: ContainerName names the container to edit.
                          type: string
                        operator:
                          description: Operator is add to append the items, or remove
                            to drop every equal item.
                          enum:
                          - add
                          - remove
                          type: string
                        value:
                          description: Value lists the items.
                          items:
                            type: string
                          type: array
                      required:
                      - containerName
                      - operator
                      type: object
                    type: array
                  fieldOverrider:
                    description: FieldOverrider edits a JSON or YAML document that
                      is held in a string.
                    items:
                      description: FieldOverrider edits a JSON or YAML document that
                        is held in a string.
                      properties:
                        fieldPath:
                          description: FieldPath is a JSON Pointer to the string.
                          type: string
                        json:
                          description: JSON holds the edits if the string is JSON.
                            It excludes yaml.
                          items:
                            properties:
                              operator:
                                description: Operator is add to set a key or insert
                                  into a list, or replace or remove for a value that
                                  exists.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              subPath:
                                description: SubPath is a JSON Pointer into the document.
                                type: string
                              value:
                                description: Value is any JSON value, for add and
                                  replace.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - subPath
                            type: object
                          type: array
                        yaml:
                          description: YAML holds the edits if the string is YAML.
                            Its comments are kept.
                          items:
                            properties:
                              operator:
                                description: Operator is add to set a key or insert
                                  into a list, or replace or remove for a value that
                                  exists.
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              subPath:
                                description: SubPath is a JSON Pointer into the document.
                                type: string
                              value:
                                description: Value is any JSON value, for add and
                                  replace.
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - subPath
                            type: object
                          type: array
                      required:
                      - fieldPath
                      type: object
                    type: array
                  imageOverrider:
                    description: ImageOverrider edits the registry, repository or
                      tag of images.
                    items:
                      properties:
                        component:
                          description: 'Component is the part of the image to edit:
                            Registry, Repository or Tag. Tag covers the digest too.'
                          enum:
                          - Registry
                          - Repository
                          - Tag
                          type: string
                        operator:
                          description: Operator is add to append to the component,
                            replace to set it, or remove to drop it.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        predicate:
                          description: Predicate, if unset, means the image of every
                            container.
                          properties:
                            path:
                              description: Path is a JSON Pointer.
                              type: string
                          required:
                          - path
                          type: object
                        value:
                          description: Value is the text to append or set.
                          type: string
                      required:
                      - component
                      - operator
                      type: object
                    type: array
                  labelsOverrider:
                    description: LabelsOverrider edits the object's own labels, never
                      a pod template's.
                    items:
                      properties:
                        operator:
                          description: Operator is add to set each key, replace to
                            set those that exist, or remove to drop each.
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        value:
                          additionalProperties:
                            type: string
                          description: Value holds the keys and their values.
                          type: object
                      required:
                      - operator
                      type: object
                    type: array
                  plaintext:
                    description: Plaintext holds JSON Patch operations on the object.
                    items:
                      properties:
                        operator:
                          description: Operator is add to set a key or insert into
                            a list, or replace or remove for a value that exists.
                          enum:
                          - add
                          - remove
                          - replace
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
                description: TargetCluster picks the clusters for overriders. Unset
                  matches every cluster.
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
