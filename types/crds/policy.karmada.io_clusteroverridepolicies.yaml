---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: clusteroverridepolicies.policy.karmada.io
spec:
  group: policy.karmada.io
  names:
    kind: ClusterOverridePolicy
    listKind: ClusterOverridePolicyList
    plural: clusteroverridepolicies
    shortNames:
    - cop
    singular: clusteroverridepolicy
  scope: Cluster
  versions:
  - additionalPrinterColumns:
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
              overrideRules:
                items:
                  properties:
                    overriders:
                      properties:
                        annotationsOverrider:
                          items:
                            properties:
                              operator:
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              value:
                                additionalProperties:
                                  type: string
                                type: object
                            required:
                            - operator
                            type: object
                          type: array
                        argsOverrider:
                          items:
                            properties:
                              containerName:
                                type: string
                              operator:
                                enum:
                                - add
                                - remove
                                type: string
                              value:
                                items:
                                  type: string
                                type: array
                            required:
                            - containerName
                            - operator
                            type: object
                          type: array
                        commandOverrider:
                          items:
                            properties:
                              containerName:
                                type: string
                              operator:
                                enum:
                                - add
                                - remove
                                type: string
                              value:
                                items:
                                  type: string
                                type: array
                            required:
                            - containerName
                            - operator
                            type: object
                          type: array
                        fieldOverrider:
                          items:
                            properties:
                              fieldPath:
                                type: string
                              json:
                                items:
                                  properties:
                                    operator:
                                      enum:
                                      - add
                                      - remove
                                      - replace
                                      type: string
                                    subPath:
                                      type: string
                                    value:
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - operator
                                  - subPath
                                  type: object
                                type: array
                              yaml:
                                items:
                                  properties:
                                    operator:
                                      enum:
                                      - add
                                      - remove
                                      - replace
                                      type: string
                                    subPath:
                                      type: string
                                    value:
                                      x-kubernetes-preserve-unknown-fields: true
                                  required:
                                  - operator
                                  - subPath
                                  type: object
                                type: array
                            required:
                            - fieldPath
                            type: object
                          type: array
                        imageOverrider:
                          items:
                            properties:
                              component:
                                enum:
                                - Registry
                                - Repository
                                - Tag
                                type: string
                              operator:
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              predicate:
                                properties:
                                  path:
                                    type: string
                                required:
                                - path
                                type: object
                              value:
                                type: string
                            required:
                            - component
                            - operator
                            type: object
                          type: array
                        labelsOverrider:
                          items:
                            properties:
                              operator:
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              value:
                                additionalProperties:
                                  type: string
                                type: object
                            required:
                            - operator
                            type: object
                          type: array
                        plaintext:
                          items:
                            properties:
                              operator:
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              path:
                                type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - path
                            type: object
                          type: array
                      type: object
                    targetCluster:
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
                  type: object
                type: array
              overriders:
                properties:
                  annotationsOverrider:
                    items:
                      properties:
                        operator:
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        value:
                          additionalProperties:
                            type: string
                          type: object
                      required:
                      - operator
                      type: object
                    type: array
                  argsOverrider:
                    items:
                      properties:
                        containerName:
                          type: string
                        operator:
                          enum:
                          - add
                          - remove
                          type: string
                        value:
                          items:
                            type: string
                          type: array
                      required:
                      - containerName
                      - operator
                      type: object
                    type: array
                  commandOverrider:
                    items:
                      properties:
                        containerName:
                          type: string
                        operator:
                          enum:
                          - add
                          - remove
                          type: string
                        value:
                          items:
                            type: string
                          type: array
                      required:
                      - containerName
                      - operator
                      type: object
                    type: array
                  fieldOverrider:
                    items:
                      properties:
                        fieldPath:
                          type: string
                        json:
                          items:
                            properties:
                              operator:
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              subPath:
                                type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - subPath
                            type: object
                          type: array
                        yaml:
                          items:
                            properties:
                              operator:
                                enum:
                                - add
                                - remove
                                - replace
                                type: string
                              subPath:
                                type: string
                              value:
                                x-kubernetes-preserve-unknown-fields: true
                            required:
                            - operator
                            - subPath
                            type: object
                          type: array
                      required:
                      - fieldPath
                      type: object
                    type: array
                  imageOverrider:
                    items:
                      properties:
                        component:
                          enum:
                          - Registry
                          - Repository
                          - Tag
                          type: string
                        operator:
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        predicate:
                          properties:
                            path:
                              type: string
                          required:
                          - path
                          type: object
                        value:
                          type: string
                      required:
                      - component
                      - operator
                      type: object
                    type: array
                  labelsOverrider:
                    items:
                      properties:
                        operator:
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        value:
                          additionalProperties:
                            type: string
                          type: object
                      required:
                      - operator
                      type: object
                    type: array
                  plaintext:
                    items:
                      properties:
                        operator:
                          enum:
                          - add
                          - remove
                          - replace
                          type: string
                        path:
                          type: string
                        value:
                          x-kubernetes-preserve-unknown-fields: true
                      required:
                      - operator
                      - path
                      type: object
                    type: array
                type: object
              resourceSelectors:
                items:
                  properties:
                    apiVersion:
                      type: string
                    kind:
                      type: string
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
                    name:
                      type: string
                    namespace:
                      type: string
                  required:
                  - apiVersion
                  - kind
                  type: object
                type: array
              targetCluster:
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
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources: {}
