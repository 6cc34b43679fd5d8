---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: noderemediations.nodeops.k8s.preferred.jp
spec:
  group: nodeops.k8s.preferred.jp
  names:
    kind: NodeRemediation
    listKind: NodeRemediationList
    plural: noderemediations
    singular: noderemediation
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.nodeName
      name: Node
      type: string
    - jsonPath: .status.nodeStatus
      name: Status
      type: string
    - jsonPath: .status.activeNodeOperation.name
      name: Operation
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeRemediation starts a NodeOperation when a node's conditions
          match a rule, once for each time that they come to match.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec is a rule, a repair and the node to watch.
            properties:
              nodeName:
                description: NodeName names the node to watch.
                type: string
              nodeOperationTemplateName:
                description: NodeOperationTemplateName names the NodeOperationTemplate
                  that the repair is made from.
                type: string
              rule:
                description: Rule describes a node in need of repair.
                properties:
                  conditions:
                    description: Conditions must all match. There must be at least
                      one.
                    items:
                      properties:
                        status:
                          description: Status is the status that it must have.
                          type: string
                        type:
                          description: Type is the type of a node condition, such
                            as Ready.
                          type: string
                      required:
                      - status
                      - type
                      type: object
                    type: array
                required:
                - conditions
                type: object
            required:
            - nodeName
            - nodeOperationTemplateName
            - rule
            type: object
          status:
            description: Status is the node's state and the repair under way.
            properties:
              activeNodeOperation:
                description: ActiveNodeOperation is the oldest operation that is not
                  final, if any.
                properties:
                  apiVersion:
                    type: string
                  fieldPath:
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
                type: object
                x-kubernetes-map-type: atomic
              nodeStatus:
                description: NodeStatus is Bad if all of the rule's conditions match,
                  and OK if one does not. It is empty if the node is missing or does
                  not know one of them.
                type: string
              operationsCount:
                description: OperationsCount is above 0 once a repair was started
                  since the node was last OK.
                format: int64
                type: integer
            required:
            - nodeStatus
            - operationsCount
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
