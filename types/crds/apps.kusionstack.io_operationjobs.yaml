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
        description: OperationJob carries out one action on named pods of its namespace.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says what to do to which pods.
            properties:
              TTLSecondsAfterFinished:
                description: TTLSecondsAfterFinished deletes the job this long after
                  its end. Unset keeps it.
                format: int32
                type: integer
              action:
                description: Action is Replace, Restart, or one that the planner was
                  given. It cannot change.
                type: string
              activeDeadlineSeconds:
                description: ActiveDeadlineSeconds fails the targets that are unfinished
                  this long after the start. Unset means no deadline.
                format: int32
                type: integer
              operationDelaySeconds:
                description: OperationDelaySeconds is the pause after each pod is
                  drained or, for Replace, after the job's start.
                format: int32
                type: integer
              partition:
                description: Partition releases that many targets, from the first.
                  Unset means all. It cannot be lowered.
                format: int32
                type: integer
              targets:
                description: Targets are the pods to act on. They cannot change.
                items:
                  properties:
                    containers:
                      description: Containers limits a restart to these. Empty means
                        all.
                      items:
                        type: string
                      type: array
                    name:
                      description: Name names a pod in the job's namespace.
                      type: string
                  type: object
                type: array
            type: object
          status:
            description: Status is the progress of the job and of each target.
            properties:
              endTime:
                description: EndTime repeats endTimestamp.
                format: date-time
                type: string
              endTimestamp:
                description: EndTimestamp is when the job ended.
                format: date-time
                type: string
              failedPodCount:
                description: FailedPodCount counts the targets that have failed.
                format: int32
                type: integer
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              progress:
                description: Progress is Pending, Processing, Succeeded or Failed.
                  Once all targets have ended, the job is Failed if any is.
                type: string
              startTime:
                description: StartTime repeats startTimestamp.
                format: date-time
                type: string
              startTimestamp:
                description: StartTimestamp is when the job started.
                format: date-time
                type: string
              succeededPodCount:
                description: SucceededPodCount counts the targets that have succeeded.
                format: int32
                type: integer
              targetDetails:
                description: TargetDetails has one entry for each target, in their
                  order.
                items:
                  properties:
                    endTime:
                      description: EndTime is when the target succeeded or failed.
                      format: date-time
                      type: string
                    error:
                      description: Error repeats a failure's reason and message.
                      properties:
                        message:
                          description: Message explains the failure to people.
                          type: string
                        reason:
                          description: Reason is the cause of the failure, in CamelCase.
                          type: string
                      type: object
                    extraInfo:
                      additionalProperties:
                        type: string
                      description: ExtraInfo is what the job remembers of the target,
                        such as its replacement's name under NewPod.
                      type: object
                    message:
                      description: Message explains the reason. For a replaced pod
                        it is the new pod's name.
                      type: string
                    name:
                      description: Name is the target pod's name.
                      type: string
                    progress:
                      description: Progress is Pending, Processing, Succeeded or Failed.
                        The last two are final.
                      type: string
                    reason:
                      description: Reason is the cause of the progress, such as PodNotFound
                        or ReplacedByNewPod.
                      type: string
                    startTime:
                      description: StartTime is when work on the target began.
                      format: date-time
                      type: string
                  type: object
                type: array
              totalPodCount:
                description: TotalPodCount counts the targets.
                format: int32
                type: integer
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
