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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              matchLabels:
                additionalProperties:
                  type: string
                type: object
              nodes:
                items:
                  type: string
                type: array
              topologyEnabled:
                type: boolean
            type: object
          status:
            properties:
              nodeStatuses:
                items:
                  properties:
                    nodeName:
                      type: string
                    readyStatus:
                      type: string
                    selectionStatus:
                      type: string
                    selectionStatusReason:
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
