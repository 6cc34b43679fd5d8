---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: edgeapplications.apps.kubeedge.io
spec:
  group: apps.kubeedge.io
  names:
    kind: EdgeApplication
    listKind: EdgeApplicationList
    plural: edgeapplications
    shortNames:
    - eapp
    singular: edgeapplication
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.workloadStatus[?(@.conditions=="Processing")].identifier.name
      name: Processing
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: EdgeApplication makes a copy of each of its Deployments for each
          target, and one object from each other manifest.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says what to run, and where.
            properties:
              workloadScope:
                description: WorkloadScope lists the targets, each of which gets a
                  copy of every Deployment.
                properties:
                  targetNodeGroups:
                    description: TargetNodeGroups are targets by NodeGroup. A copy
                      is named NAME-GROUP.
                    items:
                      properties:
                        name:
                          description: Name names a NodeGroup, which need not exist
                            yet.
                          type: string
                        overriders:
                          description: Overriders edit this target's copies, in the
                            order replicas, image, command, args, env, resources.
                          properties:
                            argsOverriders:
                              description: ArgsOverriders edit a container's arguments.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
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
                            commandOverriders:
                              description: CommandOverriders edit a container's command.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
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
                            envOverriders:
                              description: EnvOverriders edit a container's environment
                                variables.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
                                    type: string
                                  operator:
                                    description: Operator is add to append, replace
                                      to swap by name and append the rest, or remove
                                      to drop by name.
                                    enum:
                                    - add
                                    - remove
                                    - replace
                                    type: string
                                  value:
                                    description: Value lists the variables.
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        valueFrom:
                                          properties:
                                            configMapKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            fieldRef:
                                              properties:
                                                apiVersion:
                                                  type: string
                                                fieldPath:
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            fileKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                optional:
                                                  default: false
                                                  type: boolean
                                                path:
                                                  type: string
                                                volumeName:
                                                  type: string
                                              required:
                                              - key
                                              - path
                                              - volumeName
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            resourceFieldRef:
                                              properties:
                                                containerName:
                                                  type: string
                                                divisor:
                                                  maxLength: 100
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                resource:
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            secretKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    type: array
                                required:
                                - containerName
                                - operator
                                type: object
                              type: array
                            imageOverriders:
                              description: ImageOverriders edit the registry, repository
                                or tag of images.
                              items:
                                properties:
                                  component:
                                    description: 'Component is the part of the image
                                      to edit: Registry, Repository or Tag. Tag covers
                                      the digest too.'
                                    enum:
                                    - Registry
                                    - Repository
                                    - Tag
                                    type: string
                                  operator:
                                    description: Operator is add to append to the
                                      component, replace to set it, or remove to drop
                                      it.
                                    enum:
                                    - add
                                    - remove
                                    - replace
                                    type: string
                                  predicate:
                                    description: Predicate picks one image. Unset
                                      means those of all regular containers.
                                    properties:
                                      path:
                                        description: Path is a JSON Pointer to the
                                          image's string.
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
                            replicas:
                              description: Replicas is the count for each copy. Unset
                                keeps the manifest's.
                              type: integer
                            resourcesOverriders:
                              description: ResourcesOverriders edit a container's
                                requests and limits.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
                                    type: string
                                  value:
                                    description: Value is merged into the container's
                                      requests and limits, by resource name.
                                    properties:
                                      claims:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            request:
                                              type: string
                                          required:
                                          - name
                                          type: object
                                        type: array
                                        x-kubernetes-list-map-keys:
                                        - name
                                        x-kubernetes-list-type: map
                                      limits:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                      requests:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                    type: object
                                required:
                                - containerName
                                type: object
                              type: array
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                  targetNodeLabels:
                    description: TargetNodeLabels are targets by node labels. A copy
                      is named NAME-ls-HASH.
                    items:
                      properties:
                        labelSelector:
                          description: LabelSelector picks the nodes. It is added
                            to each copy's required node affinity.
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
                        overriders:
                          description: Overriders edit this target's copies, in the
                            order replicas, image, command, args, env, resources.
                          properties:
                            argsOverriders:
                              description: ArgsOverriders edit a container's arguments.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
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
                            commandOverriders:
                              description: CommandOverriders edit a container's command.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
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
                            envOverriders:
                              description: EnvOverriders edit a container's environment
                                variables.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
                                    type: string
                                  operator:
                                    description: Operator is add to append, replace
                                      to swap by name and append the rest, or remove
                                      to drop by name.
                                    enum:
                                    - add
                                    - remove
                                    - replace
                                    type: string
                                  value:
                                    description: Value lists the variables.
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        valueFrom:
                                          properties:
                                            configMapKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            fieldRef:
                                              properties:
                                                apiVersion:
                                                  type: string
                                                fieldPath:
                                                  type: string
                                              required:
                                              - fieldPath
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            fileKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                optional:
                                                  default: false
                                                  type: boolean
                                                path:
                                                  type: string
                                                volumeName:
                                                  type: string
                                              required:
                                              - key
                                              - path
                                              - volumeName
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            resourceFieldRef:
                                              properties:
                                                containerName:
                                                  type: string
                                                divisor:
                                                  maxLength: 100
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                resource:
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            secretKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    type: array
                                required:
                                - containerName
                                - operator
                                type: object
                              type: array
                            imageOverriders:
                              description: ImageOverriders edit the registry, repository
                                or tag of images.
                              items:
                                properties:
                                  component:
                                    description: 'Component is the part of the image
                                      to edit: Registry, Repository or Tag. Tag covers
                                      the digest too.'
                                    enum:
                                    - Registry
                                    - Repository
                                    - Tag
                                    type: string
                                  operator:
                                    description: Operator is add to append to the
                                      component, replace to set it, or remove to drop
                                      it.
                                    enum:
                                    - add
                                    - remove
                                    - replace
                                    type: string
                                  predicate:
                                    description: Predicate picks one image. Unset
                                      means those of all regular containers.
                                    properties:
                                      path:
                                        description: Path is a JSON Pointer to the
                                          image's string.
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
                            replicas:
                              description: Replicas is the count for each copy. Unset
                                keeps the manifest's.
                              type: integer
                            resourcesOverriders:
                              description: ResourcesOverriders edit a container's
                                requests and limits.
                              items:
                                properties:
                                  containerName:
                                    description: ContainerName names the container
                                      to edit.
                                    type: string
                                  value:
                                    description: Value is merged into the container's
                                      requests and limits, by resource name.
                                    properties:
                                      claims:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            request:
                                              type: string
                                          required:
                                          - name
                                          type: object
                                        type: array
                                        x-kubernetes-list-map-keys:
                                        - name
                                        x-kubernetes-list-type: map
                                      limits:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                      requests:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                    type: object
                                required:
                                - containerName
                                type: object
                              type: array
                          type: object
                      type: object
                    type: array
                type: object
              workloadTemplate:
                description: WorkloadTemplate holds the manifests.
                properties:
                  manifests:
                    description: Manifests are whole objects of any kind, made in
                      the application's namespace. Only Deployments are copied for
                      each target.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
            type: object
          status:
            description: Status tells the state of the generated objects.
            properties:
              workloadStatus:
                description: WorkloadStatus has an entry for each object that should
                  exist, sorted by ordinal and name.
                items:
                  properties:
                    conditions:
                      description: Condition is Available once the object needs no
                        write and, if it is a Deployment, has rolled out. Until then
                        it is Processing.
                      enum:
                      - Processing
                      - Available
                      type: string
                    identifier:
                      description: Identifier names the generated object.
                      properties:
                        group:
                          description: Group is the object's API group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is the object's namespace, if it
                            has one.
                          type: string
                        ordinal:
                          description: Ordinal is the index of the object's manifest.
                          type: integer
                        resource:
                          description: Resource is always empty.
                          type: string
                        version:
                          description: Version is the object's API version, without
                            the group.
                          type: string
                      required:
                      - ordinal
                      type: object
                  required:
                  - identifier
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
