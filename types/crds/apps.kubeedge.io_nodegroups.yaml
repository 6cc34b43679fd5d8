---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: nodegroups.apps.kubeedge.io
spec:
  group: apps.kubeedge.io
  names:
    kind: NodeGroup
    listKind: NodeGroupList
    plural: nodegroups
    shortNames:
    - ng
    singular: nodegroup
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.matchLabels
      name: Match-Labels
      type: string
    - jsonPath: .spec.topologyEnabled
      name: Topology
      type: boolean
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeGroup claims nodes by labelling them. A node belongs to one
          group at most.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec selects the nodes that it names and those that it matches.
            properties:
              matchLabels:
                additionalProperties:
                  type: string
                description: MatchLabels selects the nodes that have all of these.
                  Empty selects none.
                type: object
              nodes:
                description: Nodes selects nodes by name.
                items:
                  type: string
                type: array
              topologyEnabled:
                description: TopologyEnabled sets each member's zone label to the
                  group's name.
                type: boolean
            type: object
          status:
            description: Status tells what became of the selection.
            properties:
              nodeStatuses:
                description: NodeStatuses has an entry for each node selected or named,
                  sorted by name.
                items:
                  properties:
                    nodeName:
                      description: NodeName is the node's name.
                      type: string
                    readyStatus:
                      description: 'ReadyStatus follows the node''s Ready condition:
                        Ready, NotReady or Unknown.'
                      type: string
                    selectionStatus:
                      description: SelectionStatus is Succeeded for a member, and
                        Failed if the node is another group's or does not exist.
                      type: string
                    selectionStatusReason:
                      description: SelectionStatusReason says why the selection failed.
                      type: string
                  required:
                  - nodeName
                  - readyStatus
                  - selectionStatus
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
