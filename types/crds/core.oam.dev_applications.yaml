---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: applications.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: Application
    listKind: ApplicationList
    plural: applications
    shortNames:
    - app
    - velaapp
    singular: application
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.status
      name: Phase
      type: string
    - jsonPath: .status.conditions[?(@.type=="Ready")].status
      name: Ready
      type: string
    - jsonPath: .status.latestRevision.name
      name: Revision
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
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
              components:
                items:
                  properties:
                    dependsOn:
                      items:
                        type: string
                      type: array
                    externalRevision:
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
                    scopes:
                      additionalProperties:
                        type: string
                      type: object
                    traits:
                      items:
                        properties:
                          properties:
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type:
                            type: string
                        type: object
                      type: array
                    type:
                      type: string
                  type: object
                type: array
              policies:
                items:
                  properties:
                    name:
                      type: string
                    properties:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type:
                      type: string
                  type: object
                type: array
              rolloutPlan:
                properties:
                  batchPartition:
                    format: int32
                    type: integer
                  canaryMetric:
                    items:
                      properties:
                        interval:
                          type: string
                        metricsRange:
                          properties:
                            max:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                            min:
                              anyOf:
                              - type: integer
                              - type: string
                              x-kubernetes-int-or-string: true
                          type: object
                        name:
                          type: string
                        templateRef:
                          properties:
                            apiVersion:
                              type: string
                            fieldPath:
                              type: string
                            kind:
                              type: string
                            name:
                              type: string
                            namespace:
                              type: string
                            resourceVersion:
                              type: string
                            uid:
                              type: string
                          type: object
                          x-kubernetes-map-type: atomic
                      type: object
                    type: array
                  numBatches:
                    format: int32
                    type: integer
                  paused:
                    type: boolean
                  rolloutBatches:
                    items:
                      properties:
                        batchRolloutWebhooks:
                          items:
                            properties:
                              expectedStatus:
                                items:
                                  type: integer
                                type: array
                              metadata:
                                additionalProperties:
                                  type: string
                                type: object
                              method:
                                type: string
                              name:
                                type: string
                              type:
                                type: string
                              url:
                                type: string
                            type: object
                          type: array
                        canaryMetric:
                          items:
                            properties:
                              interval:
                                type: string
                              metricsRange:
                                properties:
                                  max:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                  min:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    x-kubernetes-int-or-string: true
                                type: object
                              name:
                                type: string
                              templateRef:
                                properties:
                                  apiVersion:
                                    type: string
                                  fieldPath:
                                    type: string
                                  kind:
                                    type: string
                                  name:
                                    type: string
                                  namespace:
                                    type: string
                                  resourceVersion:
                                    type: string
                                  uid:
                                    type: string
                                type: object
                                x-kubernetes-map-type: atomic
                            type: object
                          type: array
                        instanceInterval:
                          format: int32
                          type: integer
                        maxUnavailable:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                        podList:
                          items:
                            type: string
                          type: array
                        replicas:
                          anyOf:
                          - type: integer
                          - type: string
                          x-kubernetes-int-or-string: true
                      type: object
                    type: array
                  rolloutStrategy:
                    type: string
                  rolloutWebhooks:
                    items:
                      properties:
                        expectedStatus:
                          items:
                            type: integer
                          type: array
                        metadata:
                          additionalProperties:
                            type: string
                          type: object
                        method:
                          type: string
                        name:
                          type: string
                        type:
                          type: string
                        url:
                          type: string
                      type: object
                    type: array
                  targetSize:
                    format: int32
                    type: integer
                type: object
              workflow:
                properties:
                  mode:
                    properties:
                      steps:
                        type: string
                      subSteps:
                        type: string
                    type: object
                  ref:
                    type: string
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
            type: object
          status:
            properties:
              applicationPoliciesConfigMap:
                type: string
              appliedApplicationPolicies:
                items:
                  properties:
                    annotationsCount:
                      type: integer
                    applied:
                      type: boolean
                    definitionRevisionName:
                      type: string
                    error:
                      type: boolean
                    hasContext:
                      type: boolean
                    labelsCount:
                      type: integer
                    message:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    revision:
                      format: int64
                      type: integer
                    revisionHash:
                      type: string
                    source:
                      type: string
                    specModified:
                      type: boolean
                    type:
                      type: string
                  type: object
                type: array
              appliedResources:
                items:
                  properties:
                    apiVersion:
                      type: string
                    cluster:
                      type: string
                    creator:
                      type: string
                    fieldPath:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    resourceVersion:
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              components:
                items:
                  properties:
                    apiVersion:
                      type: string
                    fieldPath:
                      type: string
                    kind:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    resourceVersion:
                      type: string
                    uid:
                      type: string
                  type: object
                  x-kubernetes-map-type: atomic
                type: array
              conditions:
                items:
                  properties:
                    lastTransitionTime:
                      format: date-time
                      type: string
                    message:
                      type: string
                    reason:
                      type: string
                    status:
                      type: string
                    type:
                      type: string
                  type: object
                type: array
              latestRevision:
                properties:
                  name:
                    type: string
                  revision:
                    format: int64
                    type: integer
                  revisionHash:
                    type: string
                type: object
              observedGeneration:
                format: int64
                type: integer
              policy:
                items:
                  properties:
                    name:
                      type: string
                    status:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type:
                      type: string
                  type: object
                type: array
              resourceTracker:
                properties:
                  apiVersion:
                    type: string
                  fieldPath:
                    type: string
                  kind:
                    type: string
                  name:
                    type: string
                  namespace:
                    type: string
                  resourceVersion:
                    type: string
                  uid:
                    type: string
                type: object
                x-kubernetes-map-type: atomic
              rollout:
                properties:
                  LastSourceAppRevision:
                    type: string
                  batchRollingState:
                    type: string
                  conditions:
                    items:
                      properties:
                        lastTransitionTime:
                          format: date-time
                          type: string
                        message:
                          type: string
                        reason:
                          type: string
                        status:
                          type: string
                        type:
                          type: string
                      type: object
                    type: array
                  currentBatch:
                    format: int32
                    type: integer
                  lastAppliedPodTemplateIdentifier:
                    type: string
                  lastTargetAppRevision:
                    type: string
                  rollingState:
                    type: string
                  rolloutOriginalSize:
                    format: int32
                    type: integer
                  rolloutTargetSize:
                    format: int32
                    type: integer
                  targetGeneration:
                    type: string
                  upgradedReadyReplicas:
                    format: int32
                    type: integer
                  upgradedReplicas:
                    format: int32
                    type: integer
                type: object
              services:
                items:
                  properties:
                    cluster:
                      type: string
                    details:
                      additionalProperties:
                        type: string
                      type: object
                    env:
                      type: string
                    healthy:
                      type: boolean
                    message:
                      type: string
                    name:
                      type: string
                    namespace:
                      type: string
                    scopes:
                      items:
                        properties:
                          apiVersion:
                            type: string
                          fieldPath:
                            type: string
                          kind:
                            type: string
                          name:
                            type: string
                          namespace:
                            type: string
                          resourceVersion:
                            type: string
                          uid:
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      type: array
                    traits:
                      items:
                        properties:
                          details:
                            additionalProperties:
                              type: string
                            type: object
                          healthy:
                            type: boolean
                          message:
                            type: string
                          pending:
                            type: boolean
                          type:
                            type: string
                        type: object
                      type: array
                    workloadDefinition:
                      properties:
                        apiVersion:
                          type: string
                        kind:
                          type: string
                      type: object
                    workloadHealthy:
                      type: boolean
                  type: object
                type: array
              status:
                type: string
              workflow:
                properties:
                  appRevision:
                    type: string
                  contextBackend:
                    properties:
                      apiVersion:
                        type: string
                      fieldPath:
                        type: string
                      kind:
                        type: string
                      name:
                        type: string
                      namespace:
                        type: string
                      resourceVersion:
                        type: string
                      uid:
                        type: string
                    type: object
                    x-kubernetes-map-type: atomic
                  endTime:
                    format: date-time
                    type: string
                  finished:
                    type: boolean
                  message:
                    type: string
                  mode:
                    type: string
                  pauseTime:
                    format: date-time
                    type: string
                  startTime:
                    format: date-time
                    type: string
                  status:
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
                        lastExecuteTime:
                          format: date-time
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
                          x-kubernetes-preserve-unknown-fields: true
                        type:
                          type: string
                      type: object
                    type: array
                  suspend:
                    type: boolean
                  suspendState:
                    type: string
                  terminated:
                    type: boolean
                type: object
              workflowRestartScheduledAt:
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
