---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: etcdclusters.db.example.com
spec:
  group: db.example.com
  names:
    kind: EtcdCluster
    listKind: EtcdClusterList
    plural: etcdclusters
    singular: etcdcluster
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.members
      name: Members
      type: integer
    - jsonPath: .status.rollout.readyReplicas
      name: Ready
      type: integer
    - jsonPath: .status.rollout.updatedReplicas
      name: Updated
      type: integer
    - jsonPath: .status.leader
      name: Leader
      type: string
    - jsonPath: .status.version
      name: Version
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
              canarySeconds:
                format: int32
                minimum: 0
                type: integer
              image:
                maxLength: 512
                pattern: ^\S+$
                type: string
              members:
                format: int32
                maximum: 7
                minimum: 3
                type: integer
              paused:
                type: boolean
              resources:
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
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    type: object
                  requests:
                    additionalProperties:
                      anyOf:
                      - type: integer
                      - type: string
                      pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                      x-kubernetes-int-or-string: true
                    type: object
                type: object
              rollbackAfterSeconds:
                format: int32
                minimum: 0
                type: integer
              storage:
                anyOf:
                - type: integer
                - type: string
                pattern: ^(\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))(([KMGTPE]i)|[numkMGTPE]|([eE](\+|-)?(([0-9]+(\.[0-9]*)?)|(\.[0-9]+))))?$
                x-kubernetes-int-or-string: true
                x-kubernetes-validations:
                - message: must be a size with its unit, such as 4Gi
                  rule: type(self) == string && self.matches('^[1-9][0-9.]*[MGT]i?$')
            required:
            - image
            - members
            - storage
            type: object
          status:
            properties:
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      maxLength: 32768
                      type: string
                    observedGeneration:
                      format: int64
                      minimum: 0
                      type: integer
                    reason:
                      maxLength: 1024
                      minLength: 1
                      pattern: ^[A-Za-z]([A-Za-z0-9_,:]*[A-Za-z0-9_])?$
                      type: string
                    status:
                      enum:
                      - "True"
                      - "False"
                      - Unknown
                      type: string
                    type:
                      maxLength: 316
                      pattern: ^([a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*/)?(([A-Za-z0-9][-A-Za-z0-9_.]*)?[A-Za-z0-9])$
                      type: string
                  required:
                  - lastTransitionTime
                  - message
                  - reason
                  - status
                  - type
                  type: object
                type: array
                x-kubernetes-list-map-keys:
                - type
                x-kubernetes-list-type: map
              leader:
                type: string
              observedGeneration:
                format: int64
                type: integer
              rollout:
                properties:
                  failedStep:
                    type: string
                  failedStepMessage:
                    type: string
                  goodTemplate:
                    type: string
                  joining:
                    type: string
                  leaving:
                    type: string
                  otherFields:
                    type: string
                  paused:
                    type: boolean
                  progress:
                    properties:
                      approval:
                        type: string
                      failure:
                        type: string
                      failureMessage:
                        type: string
                      goodRevision:
                        type: string
                      mostReady:
                        format: int32
                        type: integer
                      pauseTime:
                        format: date-time
                        type: string
                      progressTime:
                        format: date-time
                        type: string
                      retry:
                        type: string
                      revision:
                        type: string
                      rolledBack:
                        type: boolean
                      soakTime:
                        format: date-time
                        type: string
                      stage:
                        format: int32
                        type: integer
                    type: object
                  readyReplicas:
                    format: int32
                    type: integer
                  replicas:
                    format: int32
                    type: integer
                  resumeTime:
                    format: date-time
                    type: string
                  revision:
                    type: string
                  template:
                    type: string
                  updatedReplicas:
                    format: int32
                    type: integer
                type: object
              version:
                maxLength: 64
                type: string
            type: object
        required:
        - spec
        type: object
        x-kubernetes-validations:
        - message: 'metadata.name also names a Service and a StatefulSet: it must
            start with a letter, and have no dot and at most 52 characters'
          rule: self.metadata.name.matches('^[a-z][-a-z0-9]{0,51}$')
        - fieldPath: .spec.image
          message: 'etcd goes up by one minor version at a time, and never down: give
            the minor version of status.version, or the next'
          rule: self.spec.image == oldSelf.spec.image || !has(self.status) || !has(self.status.version)
            || !self.spec.image.matches(':v?3[.][0-9]') || int(self.spec.image.find(':v?3[.][0-9]+').split('.')[1])
            - int(self.status.version.split('.')[1]) in [0, 1]
    served: true
    storage: true
    subresources:
      status: {}
