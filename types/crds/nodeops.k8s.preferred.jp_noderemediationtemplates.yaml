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
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            properties:
              nodeSelector:
                additionalProperties:
                  type: string
                type: object
              template:
                properties:
                  metadata:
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
                    properties:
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
            type: object
        type: object
    served: true
    storage: true
    subresources: {}
