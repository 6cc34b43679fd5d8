---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: propagationbindings.propagationstrategy.karmada.io
spec:
  group: propagationstrategy.karmada.io
  names:
    kind: PropagationBinding
    listKind: PropagationBindingList
    plural: propagationbindings
    singular: propagationbinding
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
        description: PropagationBinding records where an object goes, and how it fares
          there.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec names the object and its clusters.
            properties:
              clusters:
                description: Clusters lists the clusters that get the object, sorted
                  by name.
                items:
                  properties:
                    name:
                      description: Name is the cluster's name.
                      type: string
                  required:
                  - name
                  type: object
                type: array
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
                required:
                - apiVersion
                - kind
                - name
                type: object
                x-kubernetes-validations:
                - message: kind and name cannot change; make a new binding for another
                    object
                  rule: self.kind == oldSelf.kind && self.name == oldSelf.name
            required:
            - resource
            type: object
          status:
            description: Status reports on scheduling and on each cluster.
            properties:
              aggregatedStatus:
                description: AggregatedStatus says how the object fares in each cluster.
                items:
                  properties:
                    clusterName:
                      description: ClusterName is the cluster's name.
                      type: string
                    resourceStatus:
                      description: ResourceStatus holds the object's status there,
                        if it is a Deployment.
                      properties:
                        deploymentStatus:
                          description: Deployment holds a Deployment's counters.
                          properties:
                            availableReplicas:
                              description: AvailableReplicas counts those that are
                                available.
                              format: int32
                              type: integer
                            readyReplicas:
                              description: ReadyReplicas counts those that are Ready.
                              format: int32
                              type: integer
                            replicas:
                              description: Replicas counts the Deployment's pods in
                                the cluster.
                              format: int32
                              type: integer
                            unavailableReplicas:
                              description: UnavailableReplicas counts the replicas
                                that are not available yet.
                              format: int32
                              type: integer
                            updatedReplicas:
                              description: UpdatedReplicas counts those with the newest
                                template.
                              format: int32
                              type: integer
                          type: object
                      type: object
                  required:
                  - clusterName
                  type: object
                type: array
              conditions:
                description: Conditions say how the propagation stands.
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
