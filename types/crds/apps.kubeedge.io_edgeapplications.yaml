---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: edgeapplications.apps.kubeedge.io
spec:
  group: apps.kubeedge.io
  names:
    kind: EdgeApplication
    listKind: EdgeApplicationList
    plural: edgeapplications
    shortNames:
    - eapp
    singular: edgeapplication
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.workloadStatus[?(@.conditions=="Processing")].identifier.name
      name: Processing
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
              workloadScope:
                properties:
                  targetNodeGroups:
                    items:
                      properties:
                        name:
                          type: string
                        overriders:
                          properties:
                            argsOverriders:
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
                            commandOverriders:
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
                            envOverriders:
                              items:
                                properties:
                                  containerName:
                                    type: string
                                  operator:
                                    enum:
                                    - add
                                    - remove
                                    - replace
                                    type: string
                                  value:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        valueFrom:
                                          properties:
                                            configMapKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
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
                                            fileKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                optional:
                                                  default: false
                                                  type: boolean
                                                path:
                                                  type: string
                                                volumeName:
                                                  type: string
                                              required:
                                              - key
                                              - path
                                              - volumeName
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            resourceFieldRef:
                                              properties:
                                                containerName:
                                                  type: string
                                                divisor:
                                                  maxLength: 100
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                resource:
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            secretKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    type: array
                                required:
                                - containerName
                                - operator
                                type: object
                              type: array
                            imageOverriders:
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
                            replicas:
                              type: integer
                            resourcesOverriders:
                              items:
                                properties:
                                  containerName:
                                    type: string
                                  value:
                                    properties:
                                      claims:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            request:
                                              type: string
                                          required:
                                          - name
                                          type: object
                                        type: array
                                        x-kubernetes-list-map-keys:
                                        - name
                                        x-kubernetes-list-type: map
                                      limits:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                      requests:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                    type: object
                                required:
                                - containerName
                                type: object
                              type: array
                          type: object
                      required:
                      - name
                      type: object
                    type: array
                  targetNodeLabels:
                    items:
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
                        overriders:
                          properties:
                            argsOverriders:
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
                            commandOverriders:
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
                            envOverriders:
                              items:
                                properties:
                                  containerName:
                                    type: string
                                  operator:
                                    enum:
                                    - add
                                    - remove
                                    - replace
                                    type: string
                                  value:
                                    items:
                                      properties:
                                        name:
                                          type: string
                                        value:
                                          type: string
                                        valueFrom:
                                          properties:
                                            configMapKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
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
                                            fileKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                optional:
                                                  default: false
                                                  type: boolean
                                                path:
                                                  type: string
                                                volumeName:
                                                  type: string
                                              required:
                                              - key
                                              - path
                                              - volumeName
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            resourceFieldRef:
                                              properties:
                                                containerName:
                                                  type: string
                                                divisor:
                                                  maxLength: 100
                                                  pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                                  x-kubernetes-preserve-unknown-fields: true
                                                resource:
                                                  type: string
                                              required:
                                              - resource
                                              type: object
                                              x-kubernetes-map-type: atomic
                                            secretKeyRef:
                                              properties:
                                                key:
                                                  type: string
                                                name:
                                                  default: ""
                                                  type: string
                                                optional:
                                                  type: boolean
                                              required:
                                              - key
                                              type: object
                                              x-kubernetes-map-type: atomic
                                          type: object
                                      required:
                                      - name
                                      type: object
                                    type: array
                                required:
                                - containerName
                                - operator
                                type: object
                              type: array
                            imageOverriders:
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
                            replicas:
                              type: integer
                            resourcesOverriders:
                              items:
                                properties:
                                  containerName:
                                    type: string
                                  value:
                                    properties:
                                      claims:
                                        items:
                                          properties:
                                            name:
                                              type: string
                                            request:
                                              type: string
                                          required:
                                          - name
                                          type: object
                                        type: array
                                        x-kubernetes-list-map-keys:
                                        - name
                                        x-kubernetes-list-type: map
                                      limits:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                      requests:
                                        additionalProperties:
                                          maxLength: 100
                                          pattern: ^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,3})?$
                                          x-kubernetes-preserve-unknown-fields: true
                                        type: object
                                    type: object
                                required:
                                - containerName
                                type: object
                              type: array
                          type: object
                      type: object
                    type: array
                type: object
              workloadTemplate:
                properties:
                  manifests:
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
            type: object
          status:
            properties:
              workloadStatus:
                items:
                  properties:
                    conditions:
                      enum:
                      - Processing
                      - Available
                      type: string
                    identifier:
                      properties:
                        group:
                          type: string
                        kind:
                          type: string
                        name:
                          type: string
                        namespace:
                          type: string
                        ordinal:
                          type: integer
                        resource:
                          type: string
                        version:
                          type: string
                      required:
                      - ordinal
                      type: object
                  required:
                  - identifier
                  type: object
                type: array
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
