---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: databases.db.example.com
spec:
  group: db.example.com
  names:
    kind: Database
    listKind: DatabaseList
    plural: databases
    singular: database
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.version
      name: Version
      type: string
    - jsonPath: .spec.members
      name: Members
      type: integer
    - jsonPath: .status.ready
      name: Ready
      type: integer
    - jsonPath: .status.settled
      name: Settled
      type: integer
    - jsonPath: .status.leader
      name: Leader
      type: string
    name: v1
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
              exporter:
                type: string
              members:
                format: int32
                maximum: 9
                minimum: 3
                type: integer
                x-kubernetes-validations:
                - message: cannot change
                  rule: self == oldSelf
              repository:
                type: string
              storage:
                anyOf:
                - type: integer
                - type: string
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: cannot change
                  rule: self == oldSelf
              version:
                pattern: ^[1-9][0-9]{0,3}\.[0-9]{1,4}$
                type: string
              zones:
                items:
                  properties:
                    env:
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
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                                    x-kubernetes-int-or-string: true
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
                    name:
                      maxLength: 63
                      type: string
                    registry:
                      type: string
                  required:
                  - name
                  type: object
                maxItems: 9
                minItems: 3
                type: array
                x-kubernetes-validations:
                - message: the names cannot change
                  rule: self.map(z, z.name) == oldSelf.map(z, z.name)
            required:
            - members
            - repository
            - storage
            - version
            - zones
            type: object
          status:
            properties:
              dataMajor:
                format: int32
                type: integer
              leader:
                type: string
              members:
                items:
                  properties:
                    name:
                      type: string
                    zone:
                      type: string
                  required:
                  - name
                  - zone
                  type: object
                type: array
              nextLeader:
                type: string
              observedGeneration:
                format: int64
                type: integer
              ready:
                format: int32
                type: integer
              settled:
                format: int32
                type: integer
              upgrade:
                properties:
                  endTime:
                    format: date-time
                    type: string
                  finished:
                    type: boolean
                  mode:
                    type: string
                  pauseTime:
                    format: date-time
                    type: string
                  revision:
                    type: string
                  startTime:
                    format: date-time
                    type: string
                  steps:
                    items:
                      properties:
                        attempts:
                          format: int32
                          type: integer
                        firstExecuteTime:
                          format: date-time
                          type: string
                        id:
                          type: string
                        message:
                          type: string
                        name:
                          type: string
                        nextAttemptTime:
                          format: date-time
                          type: string
                        pausedSeconds:
                          format: int64
                          type: integer
                        phase:
                          type: string
                        reason:
                          type: string
                        resumeTime:
                          format: date-time
                          type: string
                        resumed:
                          type: boolean
                        subSteps:
                          properties:
                            mode:
                              type: string
                            stepIndex:
                              type: integer
                            steps:
                              items:
                                properties:
                                  attempts:
                                    format: int32
                                    type: integer
                                  firstExecuteTime:
                                    format: date-time
                                    type: string
                                  id:
                                    type: string
                                  message:
                                    type: string
                                  name:
                                    type: string
                                  nextAttemptTime:
                                    format: date-time
                                    type: string
                                  pausedSeconds:
                                    format: int64
                                    type: integer
                                  phase:
                                    type: string
                                  reason:
                                    type: string
                                  resumeTime:
                                    format: date-time
                                    type: string
                                  resumed:
                                    type: boolean
                                  type:
                                    type: string
                                required:
                                - name
                                type: object
                              type: array
                          type: object
                        type:
                          type: string
                      required:
                      - name
                      type: object
                    type: array
                  suspend:
                    type: boolean
                  terminated:
                    type: boolean
                  variables:
                    type: object
                    x-kubernetes-preserve-unknown-fields: true
                type: object
              version:
                pattern: ^[1-9][0-9]{0,3}\.[0-9]{1,4}$
                type: string
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
