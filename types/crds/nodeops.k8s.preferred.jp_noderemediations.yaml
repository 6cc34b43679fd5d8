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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              nodeName:
                type: string
              nodeOperationTemplateName:
                type: string
              rule:
                properties:
                  conditions:
                    items:
                      properties:
                        status:
                          type: string
                        type:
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
            properties:
              activeNodeOperation:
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
                type: string
              operationsCount:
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
