---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clustertaintpolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: ClusterTaintPolicy
    listKind: ClusterTaintPolicyList
    plural: clustertaintpolicies
    singular: clustertaintpolicy
  scope: Cluster
  versions:
  - name: v1alpha1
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
              addOnConditions:
                items:
                  properties:
                    conditionType:
                      type: string
                    operator:
                      enum:
                      - In
                      - NotIn
                      type: string
                    statusValues:
                      items:
                        enum:
                        - "True"
                        - "False"
                        - Unknown
                        type: string
                      type: array
                  required:
                  - conditionType
                  - operator
                  - statusValues
                  type: object
                type: array
              removeOnConditions:
                items:
                  properties:
                    conditionType:
                      type: string
                    operator:
                      enum:
                      - In
                      - NotIn
                      type: string
                    statusValues:
                      items:
                        enum:
                        - "True"
                        - "False"
                        - Unknown
                        type: string
                      type: array
                  required:
                  - conditionType
                  - operator
                  - statusValues
                  type: object
                type: array
              taints:
                items:
                  properties:
                    effect:
                      enum:
                      - NoSchedule
                      - PreferNoSchedule
                      - NoExecute
                      type: string
                    key:
                      type: string
                    value:
                      type: string
                  required:
                  - effect
                  - key
                  type: object
                minItems: 1
                type: array
              targetClusters:
                properties:
                  clusterNames:
                    items:
                      type: string
                    type: array
                  exclude:
                    items:
                      type: string
                    type: array
                  fieldSelector:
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
                    type: object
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
            required:
            - taints
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
