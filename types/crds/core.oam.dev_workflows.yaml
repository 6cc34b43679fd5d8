---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: workflows.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: Workflow
    listKind: WorkflowList
    plural: workflows
    singular: workflow
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .mode.steps
      name: Mode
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
          mode:
            properties:
              steps:
                type: string
              subSteps:
                type: string
            type: object
          steps:
            items:
              properties:
                dependsOn:
                  items:
                    type: string
                  type: array
                if:
                  type: string
                inputs:
                  items:
                    properties:
                      from:
                        type: string
                      parameterKey:
                        type: string
                    type: object
                  type: array
                meta:
                  properties:
                    alias:
                      type: string
                  type: object
                mode:
                  type: string
                name:
                  type: string
                outputs:
                  items:
                    properties:
                      name:
                        type: string
                      valueFrom:
                        type: string
                    type: object
                  type: array
                properties:
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                retry:
                  properties:
                    interval:
                      type: string
                    limit:
                      format: int32
                      type: integer
                  type: object
                subSteps:
                  items:
                    properties:
                      dependsOn:
                        items:
                          type: string
                        type: array
                      if:
                        type: string
                      inputs:
                        items:
                          properties:
                            from:
                              type: string
                            parameterKey:
                              type: string
                          type: object
                        type: array
                      meta:
                        properties:
                          alias:
                            type: string
                        type: object
                      name:
                        type: string
                      outputs:
                        items:
                          properties:
                            name:
                              type: string
                            valueFrom:
                              type: string
                          type: object
                        type: array
                      properties:
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      retry:
                        properties:
                          interval:
                            type: string
                          limit:
                            format: int32
                            type: integer
                        type: object
                      timeout:
                        type: string
                      type:
                        type: string
                    type: object
                  type: array
                timeout:
                  type: string
                type:
                  type: string
              type: object
            type: array
        type: object
    served: true
    storage: true
    subresources: {}
