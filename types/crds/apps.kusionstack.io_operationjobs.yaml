---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: operationjobs.apps.kusionstack.io
spec:
  group: apps.kusionstack.io
  names:
    kind: OperationJob
    listKind: OperationJobList
    plural: operationjobs
    shortNames:
    - opj
    singular: operationjob
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.action
      name: Action
      type: string
    - jsonPath: .status.progress
      name: Progress
      type: string
    - jsonPath: .status.totalPodCount
      name: Total
      type: integer
    - jsonPath: .status.succeededPodCount
      name: Succeeded
      type: integer
    - jsonPath: .status.failedPodCount
      name: Failed
      type: integer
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
              TTLSecondsAfterFinished:
                format: int32
                type: integer
              action:
                type: string
              activeDeadlineSeconds:
                format: int32
                type: integer
              operationDelaySeconds:
                format: int32
                type: integer
              partition:
                format: int32
                type: integer
              targets:
                items:
                  properties:
                    containers:
                      items:
                        type: string
                      type: array
                    name:
                      type: string
                  type: object
                type: array
            type: object
          status:
            properties:
              endTime:
                format: date-time
                type: string
              endTimestamp:
                format: date-time
                type: string
              failedPodCount:
                format: int32
                type: integer
              observedGeneration:
                format: int64
                type: integer
              progress:
                type: string
              startTime:
                format: date-time
                type: string
              startTimestamp:
                format: date-time
                type: string
              succeededPodCount:
                format: int32
                type: integer
              targetDetails:
                items:
                  properties:
                    endTime:
                      format: date-time
                      type: string
                    error:
                      properties:
                        message:
                          type: string
                        reason:
                          type: string
                      type: object
                    extraInfo:
                      additionalProperties:
                        type: string
                      type: object
                    message:
                      type: string
                    name:
                      type: string
                    progress:
                      type: string
                    reason:
                      type: string
                    startTime:
                      format: date-time
                      type: string
                  type: object
                type: array
              totalPodCount:
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
