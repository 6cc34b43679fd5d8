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
        description: PodTransitionRule holds pods at the checkpoints of the operations
          lifecycle until its rules pass them.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says which rules apply to which pods.
            properties:
              rules:
                description: Rules must all pass a pod that they apply to. Each has
                  exactly one of availablePolicy, labelCheck and webhook.
                items:
                  properties:
                    availablePolicy:
                      description: AvailablePolicy is an availability budget. Every
                        limit that is set must hold.
                      properties:
                        maxUnavailablePolicy:
                          description: MaxUnavailablePolicy computes how many pods
                            may be unavailable, rounded up.
                          properties:
                            expFunc:
                              description: ExpFunc gives the limit as coeff times
                                the number of pods to the power of pow.
                              properties:
                                coeff:
                                  description: Coeff is the factor, a decimal number.
                                    It defaults to 1.
                                  type: string
                                pow:
                                  description: Pow is the exponent, a decimal number.
                                    It defaults to 1.
                                  type: string
                              type: object
                          type: object
                        maxUnavailableValue:
                          anyOf:
                          - type: integer
                          - type: string
                          description: 'MaxUnavailableValue is how many pods may be
                            unavailable: a number, or a percentage that is rounded
                            up.'
                          x-kubernetes-int-or-string: true
                        minAvailablePolicy:
                          description: MinAvailablePolicy computes how many pods must
                            stay available, rounded down.
                          properties:
                            expFunc:
                              description: ExpFunc gives the limit as coeff times
                                the number of pods to the power of pow.
                              properties:
                                coeff:
                                  description: Coeff is the factor, a decimal number.
                                    It defaults to 1.
                                  type: string
                                pow:
                                  description: Pow is the exponent, a decimal number.
                                    It defaults to 1.
                                  type: string
                              type: object
                          type: object
                        minAvailableValue:
                          anyOf:
                          - type: integer
                          - type: string
                          description: 'MinAvailableValue is how many pods must stay
                            available: a number, or a percentage that is rounded down.'
                          x-kubernetes-int-or-string: true
                      type: object
                    conditions:
                      description: Conditions limits the rule to pods for which one
                        of them holds, such as the operation types update, scale-in,
                        delete and Restart. Empty means all pods.
                      items:
                        type: string
                      type: array
                    disabled:
                      description: Disabled turns the rule off.
                      type: boolean
                    filter:
                      description: Filter limits the pods that the rule judges, but
                        not those that it counts.
                      properties:
                        labelSelector:
                          description: LabelSelector picks the pods to judge. Unset
                            means all.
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
                      description: LabelCheck passes the pods whose labels match.
                      properties:
                        requires:
                          description: Requires is the selector that a pod must match
                            to pass.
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
                      description: Name is unique in its object.
                      type: string
                    stage:
                      description: 'Stage is where the rule holds pods: PreCheck,
                        the default, before traffic is taken off, or PostCheck, before
                        it returns.'
                      type: string
                    webhook:
                      description: Webhook holds each pod until an HTTP service approves
                        it.
                      properties:
                        clientConfig:
                          description: ClientConfig says how to reach the service.
                          properties:
                            caBundle:
                              description: CABundle is PEM, or base64 of PEM. Empty
                                means the system's roots.
                              type: string
                            poll:
                              description: Poll is needed if the server answers with
                                a task.
                              properties:
                                caBundle:
                                  description: CABundle is PEM, or base64 of PEM,
                                    to verify the polled server with. Empty means
                                    the system's roots.
                                  type: string
                                intervalSeconds:
                                  description: IntervalSeconds is the pause between
                                    polls. It defaults to 5.
                                  format: int64
                                  type: integer
                                rawQueryKey:
                                  description: RawQueryKey names the query parameter
                                    of the task's ID. It defaults to "task-id".
                                  type: string
                                timeoutSeconds:
                                  description: TimeoutSeconds is how long a task may
                                    take. It defaults to 60.
                                  format: int64
                                  type: integer
                                url:
                                  description: URL is asked with GET how the task
                                    stands.
                                  type: string
                              required:
                              - url
                              type: object
                            url:
                              description: URL gets a POST with the pods that are
                                due. Its host must be one that the controller may
                                call.
                              type: string
                          required:
                          - url
                          type: object
                        failurePolicy:
                          description: FailurePolicy says what an error means, as
                            opposed to a refusal. Fail, the default, holds the pods
                            and asks again. Ignore approves them.
                          type: string
                        parameters:
                          description: Parameters are sent with each pod.
                          items:
                            properties:
                              key:
                                description: Key is the parameter's name in the request.
                                type: string
                              value:
                                description: Value is a fixed value.
                                type: string
                              valueFrom:
                                description: ValueFrom takes the value from the pod.
                                  It wins over value.
                                properties:
                                  fieldRef:
                                    description: FieldRef gives a dotted path into
                                      the pod, or metadata.labels['KEY'] or metadata.annotations['KEY'].
                                      What is absent is sent as an empty string.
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
                                    description: Type has no meaning.
                                    type: string
                                type: object
                            type: object
                          type: array
                      type: object
                  type: object
                type: array
              selector:
                description: Selector is required. An empty one selects every pod
                  of the namespace.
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
            description: Status holds the verdicts that the lifecycle acts on.
            properties:
              details:
                description: Details has an entry for each pod that waits at a checkpoint,
                  sorted by name.
                items:
                  properties:
                    arrivalTime:
                      description: ArrivalTime is when the latest operation that was
                        judged reached the stage. The entry is void for one that came
                        later. If it is unset, status.updateTime decides.
                      format: date-time
                      type: string
                    name:
                      description: Name is the pod's name.
                      type: string
                    passed:
                      description: Passed is set once every rule of this object that
                        applies has passed the pod.
                      type: boolean
                    passedRules:
                      description: PassedRules names the rules that have passed the
                        pod. Listed here, a budget keeps the pod's slot.
                      items:
                        type: string
                      type: array
                    rejectInfo:
                      description: RejectInfo says which rules hold the pod, and why.
                      items:
                        properties:
                          reason:
                            description: Reason says why it does.
                            type: string
                          ruleName:
                            description: RuleName names the rule that holds the pod.
                            type: string
                        type: object
                      type: array
                    stage:
                      description: Stage is the checkpoint at which the pod was judged.
                      type: string
                  type: object
                type: array
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              ruleStates:
                description: RuleStates holds the tasks of webhook rules.
                items:
                  properties:
                    name:
                      description: Name is the rule's name.
                      type: string
                    webhookStatus:
                      description: WebhookStatus lists the rule's running and ended
                        tasks.
                      properties:
                        history:
                          description: History lists recent exchanges that have ended.
                          items:
                            properties:
                              approved:
                                description: Approved names the pods that the service
                                  has approved.
                                items:
                                  type: string
                                type: array
                              beginTime:
                                description: BeginTime is when the exchange began.
                                format: date-time
                                type: string
                              lastTime:
                                description: LastTime is the time of the last poll,
                                  or of the end.
                                format: date-time
                                type: string
                              message:
                                description: Message is the service's last message,
                                  or the error.
                                type: string
                              processing:
                                description: Processing names the pods that are not
                                  approved yet.
                                items:
                                  type: string
                                type: array
                              taskId:
                                description: TaskId identifies the exchange.
                                type: string
                            type: object
                          type: array
                        taskStates:
                          description: TaskStates lists the tasks that are being polled.
                          items:
                            properties:
                              approved:
                                description: Approved names the pods that the service
                                  has approved.
                                items:
                                  type: string
                                type: array
                              beginTime:
                                description: BeginTime is when the exchange began.
                                format: date-time
                                type: string
                              lastTime:
                                description: LastTime is the time of the last poll,
                                  or of the end.
                                format: date-time
                                type: string
                              message:
                                description: Message is the service's last message,
                                  or the error.
                                type: string
                              processing:
                                description: Processing names the pods that are not
                                  approved yet.
                                items:
                                  type: string
                                type: array
                              taskId:
                                description: TaskId identifies the exchange.
                                type: string
                            type: object
                          type: array
                      type: object
                  type: object
                type: array
              targets:
                description: Targets lists the selected pods by name.
                items:
                  type: string
                type: array
              updateTime:
                description: UpdateTime is when the verdicts were last written.
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
