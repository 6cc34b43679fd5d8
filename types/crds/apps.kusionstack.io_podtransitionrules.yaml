---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: podtransitionrules.apps.kusionstack.io
spec:
  group: apps.kusionstack.io
  names:
    kind: PodTransitionRule
    listKind: PodTransitionRuleList
    plural: podtransitionrules
    shortNames:
    - ptr
    singular: podtransitionrule
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.rules[*].name
      name: Rules
      type: string
    - jsonPath: .status.updateTime
      name: Updated
      type: date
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
              rules:
                items:
                  properties:
                    availablePolicy:
                      properties:
                        maxUnavailablePolicy:
                          properties:
                            expFunc:
                              properties:
                                coeff:
                                  type: string
                                pow:
                                  type: string
                              type: object
                          type: object
                        maxUnavailableValue:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        minAvailablePolicy:
                          properties:
                            expFunc:
                              properties:
                                coeff:
                                  type: string
                                pow:
                                  type: string
                              type: object
                          type: object
                        minAvailableValue:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                      type: object
                    conditions:
                      items:
                        type: string
                      type: array
                    disabled:
                      type: boolean
                    filter:
                      properties:
                        labelSelector:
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
                    labelCheck:
                      properties:
                        requires:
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
                      required:
                      - requires
                      type: object
                    name:
                      type: string
                    stage:
                      type: string
                    webhook:
                      properties:
                        clientConfig:
                          properties:
                            caBundle:
                              type: string
                            poll:
                              properties:
                                caBundle:
                                  type: string
                                intervalSeconds:
                                  format: int64
                                  type: integer
                                rawQueryKey:
                                  type: string
                                timeoutSeconds:
                                  format: int64
                                  type: integer
                                url:
                                  type: string
                              required:
                              - url
                              type: object
                            url:
                              type: string
                          required:
                          - url
                          type: object
                        failurePolicy:
                          type: string
                        parameters:
                          items:
                            properties:
                              key:
                                type: string
                              value:
                                type: string
                              valueFrom:
                                properties:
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
                                  type:
                                    type: string
                                type: object
                            type: object
                          type: array
                      type: object
                  type: object
                type: array
              selector:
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
          status:
            properties:
              details:
                items:
                  properties:
                    arrivalTime:
                      format: date-time
                      type: string
                    name:
                      type: string
                    passed:
                      type: boolean
                    passedRules:
                      items:
                        type: string
                      type: array
                    rejectInfo:
                      items:
                        properties:
                          reason:
                            type: string
                          ruleName:
                            type: string
                        type: object
                      type: array
                    stage:
                      type: string
                  type: object
                type: array
              observedGeneration:
                format: int64
                type: integer
              ruleStates:
                items:
                  properties:
                    name:
                      type: string
                    webhookStatus:
                      properties:
                        history:
                          items:
                            properties:
                              approved:
                                items:
                                  type: string
                                type: array
                              beginTime:
                                format: date-time
                                type: string
                              lastTime:
                                format: date-time
                                type: string
                              message:
                                type: string
                              processing:
                                items:
                                  type: string
                                type: array
                              taskId:
                                type: string
                            type: object
                          type: array
                        taskStates:
                          items:
                            properties:
                              approved:
                                items:
                                  type: string
                                type: array
                              beginTime:
                                format: date-time
                                type: string
                              lastTime:
                                format: date-time
                                type: string
                              message:
                                type: string
                              processing:
                                items:
                                  type: string
                                type: array
                              taskId:
                                type: string
                            type: object
                          type: array
                      type: object
                  type: object
                type: array
              targets:
                items:
                  type: string
                type: array
              updateTime:
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
