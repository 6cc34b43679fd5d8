---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: noderemediationtemplates.nodeops.k8s.preferred.jp
spec:
  group: nodeops.k8s.preferred.jp
  names:
    kind: NodeRemediationTemplate
    listKind: NodeRemediationTemplateList
    plural: noderemediationtemplates
    singular: noderemediationtemplate
  scope: Cluster
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.template.spec.nodeOperationTemplateName
      name: Repair
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: NodeRemediationTemplate keeps one NodeRemediation for each node
          that it selects.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which nodes get a NodeRemediation, and what it
              holds.
            properties:
              nodeSelector:
                additionalProperties:
                  type: string
                description: NodeSelector lists labels that a node must have. It is
                  required; {} selects every node.
                type: object
              template:
                description: Template is a NodeRemediation without its node.
                properties:
                  metadata:
                    description: Metadata gives labels and annotations to each NodeRemediation.
                    properties:
                      annotations:
                        additionalProperties:
                          type: string
                        type: object
                      creationTimestamp:
                        format: date-time
                        nullable: true
                        type: string
                      finalizers:
                        items:
                          type: string
                        type: array
                      labels:
                        additionalProperties:
                          type: string
                        type: object
                      name:
                        type: string
                      namespace:
                        type: string
                    type: object
                  spec:
                    description: Spec is the rule and the repair.
                    properties:
                      nodeOperationTemplateName:
                        description: NodeOperationTemplateName names the NodeOperationTemplate
                          that the repair is made from.
                        type: string
                      rule:
                        description: Rule describes a node in need of repair.
                        properties:
                          conditions:
                            description: Conditions must all match. There must be
                              at least one.
                            items:
                              properties:
                                status:
                                  description: Status is the status that it must have.
                                  type: string
                                type:
                                  description: Type is the type of a node condition,
                                    such as Ready.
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
                    - nodeOperationTemplateName
                    - rule
                    type: object
                required:
                - spec
                type: object
            required:
            - nodeSelector
            - template
            type: object
          status:
            description: Status is always empty.
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
