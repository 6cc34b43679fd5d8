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
        description: Application is a set of components, with the policies and the
          workflow that deliver them.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec lists the components, and says how they are delivered.
              A change to it, other than to rolloutPlan, starts a new run.
            properties:
              components:
                description: Components lists the workloads, at most 1,000.
                items:
                  properties:
                    dependsOn:
                      description: DependsOn names the components that must be healthy
                        first.
                      items:
                        type: string
                      type: array
                    externalRevision:
                      description: ExternalRevision takes the place of the computed
                        revision name.
                      type: string
                    inputs:
                      description: Inputs put other components' outputs into this
                        one's properties.
                      items:
                        properties:
                          from:
                            description: From is a dotted path that starts at an output's
                              name, context or parameter.
                            type: string
                          parameterKey:
                            description: ParameterKey is a path such as env[0].value.
                              Empty only makes the step wait.
                            type: string
                        type: object
                      type: array
                    name:
                      description: Name is unique in the Application, and has at most
                        58 characters.
                      type: string
                    outputs:
                      description: Outputs store parts of the component's live objects
                        as variables.
                      items:
                        properties:
                          name:
                            description: Name is the variable's name, which inputs
                              refer to.
                            type: string
                          valueFrom:
                            description: ValueFrom is a CUE expression over the result.
                            type: string
                        type: object
                      type: array
                    properties:
                      description: Properties are passed to the definition's template.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    scopes:
                      additionalProperties:
                        type: string
                      description: Scopes maps a ScopeDefinition's name to an instance
                        of its kind.
                      type: object
                    traits:
                      description: Traits change the workload or add objects beside
                        it. They run in this order.
                      items:
                        properties:
                          properties:
                            description: Properties are passed to the definition's
                              template.
                            type: object
                            x-kubernetes-preserve-unknown-fields: true
                          type:
                            description: Type names a TraitDefinition.
                            type: string
                        type: object
                      type: array
                    type:
                      description: Type names a ComponentDefinition or WorkloadDefinition;
                        "web@v2" pins a revision of it.
                      type: string
                  type: object
                type: array
              policies:
                description: Policies say where the objects go, and how they are written
                  and deleted.
                items:
                  properties:
                    name:
                      description: Name is what a deploy step refers to the policy
                        by.
                      type: string
                    properties:
                      description: Properties are the settings that the type takes.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type:
                      description: Type is topology, override, env-binding, garbage-collect,
                        apply-once, take-over, shared-resource, read-only, resource-update
                        or replication, or names a PolicyDefinition.
                      type: string
                  type: object
                type: array
              rolloutPlan:
                description: RolloutPlan rolls the first component in batches. It
                  excludes Workflow.
                properties:
                  batchPartition:
                    description: BatchPartition is the index of the last batch to
                      carry out. Unset means all.
                    format: int32
                    type: integer
                  canaryMetric:
                    description: 'CanaryMetric lists metrics to watch. Not supported:
                      it gives a warning.'
                    items:
                      properties:
                        interval:
                          description: Interval is the window that it would be measured
                            over.
                          type: string
                        metricsRange:
                          description: MetricsRange bounds the accepted values.
                          properties:
                            max:
                              anyOf:
                              - type: integer
                              - type: string
                              description: Max is the highest accepted value.
                              x-kubernetes-int-or-string: true
                            min:
                              anyOf:
                              - type: integer
                              - type: string
                              description: Min is the lowest accepted value.
                              x-kubernetes-int-or-string: true
                          type: object
                        name:
                          description: Name is the metric's name.
                          type: string
                        templateRef:
                          description: TemplateRef refers to an object that describes
                            the metric.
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
                    description: NumBatches splits the move evenly when RolloutBatches
                      is empty.
                    format: int32
                    type: integer
                  paused:
                    description: Paused holds the rollout where it is.
                    type: boolean
                  rolloutBatches:
                    description: RolloutBatches lists the batches, in order.
                    items:
                      properties:
                        batchRolloutWebhooks:
                          description: BatchRolloutWebhooks are of type pre-batch-rollout
                            or post-batch-rollout.
                          items:
                            properties:
                              expectedStatus:
                                description: ExpectedStatus lists the HTTP statuses
                                  that let the rollout go on. It defaults to 200,
                                  201 and 202.
                                items:
                                  type: integer
                                type: array
                              metadata:
                                additionalProperties:
                                  type: string
                                description: Metadata is passed on in the request's
                                  body.
                                type: object
                              method:
                                description: Method is the HTTP method. It defaults
                                  to POST.
                                type: string
                              name:
                                description: Name names the hook.
                                type: string
                              type:
                                description: 'Type says when the hook is called: initialize-rollout,
                                  pre-batch-rollout, post-batch-rollout or finalize-rollout.'
                                type: string
                              url:
                                description: URL is called until it gives an expected
                                  status. Its host must be one that the controller
                                  may call.
                                type: string
                            type: object
                          type: array
                        canaryMetric:
                          description: 'CanaryMetric lists metrics to watch. Not supported:
                            it gives a warning.'
                          items:
                            properties:
                              interval:
                                description: Interval is the window that it would
                                  be measured over.
                                type: string
                              metricsRange:
                                description: MetricsRange bounds the accepted values.
                                properties:
                                  max:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: Max is the highest accepted value.
                                    x-kubernetes-int-or-string: true
                                  min:
                                    anyOf:
                                    - type: integer
                                    - type: string
                                    description: Min is the lowest accepted value.
                                    x-kubernetes-int-or-string: true
                                type: object
                              name:
                                description: Name is the metric's name.
                                type: string
                              templateRef:
                                description: TemplateRef refers to an object that
                                  describes the metric.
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
                          description: 'InstanceInterval would be a pause between
                            pods. Not supported: it gives a warning.'
                          format: int32
                          type: integer
                        maxUnavailable:
                          anyOf:
                          - type: integer
                          - type: string
                          description: MaxUnavailable is a number, or a percentage
                            of the target size. It defaults to 0.
                          x-kubernetes-int-or-string: true
                        podList:
                          description: 'PodList would name the batch''s pods. Not
                            supported: it gives a warning.'
                          items:
                            type: string
                          type: array
                        replicas:
                          anyOf:
                          - type: integer
                          - type: string
                          description: Replicas is a number, or a percentage of all
                            that is to move. The last batch may leave it out to take
                            the rest.
                          x-kubernetes-int-or-string: true
                      type: object
                    type: array
                  rolloutStrategy:
                    description: RolloutStrategy is IncreaseFirst, the default, to
                      add a batch's new replicas before the old ones go, or DecreaseFirst.
                    type: string
                  rolloutWebhooks:
                    description: RolloutWebhooks are of type initialize-rollout or
                      finalize-rollout.
                    items:
                      properties:
                        expectedStatus:
                          description: ExpectedStatus lists the HTTP statuses that
                            let the rollout go on. It defaults to 200, 201 and 202.
                          items:
                            type: integer
                          type: array
                        metadata:
                          additionalProperties:
                            type: string
                          description: Metadata is passed on in the request's body.
                          type: object
                        method:
                          description: Method is the HTTP method. It defaults to POST.
                          type: string
                        name:
                          description: Name names the hook.
                          type: string
                        type:
                          description: 'Type says when the hook is called: initialize-rollout,
                            pre-batch-rollout, post-batch-rollout or finalize-rollout.'
                          type: string
                        url:
                          description: URL is called until it gives an expected status.
                            Its host must be one that the controller may call.
                          type: string
                      type: object
                    type: array
                  targetSize:
                    description: TargetSize is the number of replicas at the end.
                      It defaults to the source's size, else the rendered size, else
                      1.
                    format: int32
                    type: integer
                type: object
              workflow:
                description: Workflow orders the delivery. Unset means that steps
                  are generated and run as a DAG.
                properties:
                  mode:
                    description: Mode sets the order of steps and of sub-steps.
                    properties:
                      steps:
                        description: Steps is StepByStep, the default, to run steps
                          one by one, or DAG to run each once what it depends on is
                          done.
                        type: string
                      subSteps:
                        description: SubSteps is the same for the members of a group.
                          It defaults to DAG.
                        type: string
                    type: object
                  ref:
                    description: Ref names a Workflow in the Application's namespace.
                      It excludes Steps.
                    type: string
                  steps:
                    description: Steps lists the steps, at most 1,000. With none,
                      they are generated from the policies and components.
                    items:
                      properties:
                        dependsOn:
                          description: DependsOn names steps, or the components that
                            they apply.
                          items:
                            type: string
                          type: array
                        if:
                          description: 'If decides whether the step runs: a CUE expression,
                            or "always". Unset, it runs if what it depends on has
                            succeeded.'
                          type: string
                        inputs:
                          description: Inputs put variables into the step's properties.
                            The step waits for their producers.
                          items:
                            properties:
                              from:
                                description: From is a dotted path that starts at
                                  an output's name, context or parameter.
                                type: string
                              parameterKey:
                                description: ParameterKey is a path such as env[0].value.
                                  Empty only makes the step wait.
                                type: string
                            type: object
                          type: array
                        meta:
                          description: Meta describes the step to user interfaces.
                          properties:
                            alias:
                              description: Alias is a name to display.
                              type: string
                          type: object
                        mode:
                          description: 'Mode orders the sub-steps of a group: StepByStep
                            or DAG.'
                          type: string
                        name:
                          description: Name is unique among the workflow's steps and
                            sub-steps.
                          type: string
                        outputs:
                          description: Outputs store parts of the step's result as
                            variables, when it succeeds.
                          items:
                            properties:
                              name:
                                description: Name is the variable's name, which inputs
                                  refer to.
                                type: string
                              valueFrom:
                                description: ValueFrom is a CUE expression over the
                                  result.
                                type: string
                            type: object
                          type: array
                        properties:
                          description: Properties are the settings that the type takes.
                          type: object
                          x-kubernetes-preserve-unknown-fields: true
                        retry:
                          description: Retry says how the step is tried again when
                            the cluster is in its way.
                          properties:
                            interval:
                              description: Interval is a Go duration between tries.
                                Unset means a pause that grows.
                              type: string
                            limit:
                              description: Limit is the number of tries after the
                                first. It defaults to 10.
                              format: int32
                              type: integer
                          type: object
                        subSteps:
                          description: SubSteps are the members of a step of type
                            step-group. They cannot be groups.
                          items:
                            properties:
                              dependsOn:
                                description: DependsOn names steps, or the components
                                  that they apply.
                                items:
                                  type: string
                                type: array
                              if:
                                description: 'If decides whether the step runs: a
                                  CUE expression, or "always". Unset, it runs if what
                                  it depends on has succeeded.'
                                type: string
                              inputs:
                                description: Inputs put variables into the step's
                                  properties. The step waits for their producers.
                                items:
                                  properties:
                                    from:
                                      description: From is a dotted path that starts
                                        at an output's name, context or parameter.
                                      type: string
                                    parameterKey:
                                      description: ParameterKey is a path such as
                                        env[0].value. Empty only makes the step wait.
                                      type: string
                                  type: object
                                type: array
                              meta:
                                description: Meta describes the step to user interfaces.
                                properties:
                                  alias:
                                    description: Alias is a name to display.
                                    type: string
                                type: object
                              name:
                                description: Name is unique among the workflow's steps
                                  and sub-steps.
                                type: string
                              outputs:
                                description: Outputs store parts of the step's result
                                  as variables, when it succeeds.
                                items:
                                  properties:
                                    name:
                                      description: Name is the variable's name, which
                                        inputs refer to.
                                      type: string
                                    valueFrom:
                                      description: ValueFrom is a CUE expression over
                                        the result.
                                      type: string
                                  type: object
                                type: array
                              properties:
                                description: Properties are the settings that the
                                  type takes.
                                type: object
                                x-kubernetes-preserve-unknown-fields: true
                              retry:
                                description: Retry says how the step is tried again
                                  when the cluster is in its way.
                                properties:
                                  interval:
                                    description: Interval is a Go duration between
                                      tries. Unset means a pause that grows.
                                    type: string
                                  limit:
                                    description: Limit is the number of tries after
                                      the first. It defaults to 10.
                                    format: int32
                                    type: integer
                                type: object
                              timeout:
                                description: Timeout is a Go duration, counted from
                                  the step's first run.
                                type: string
                              type:
                                description: Type is a built-in type, such as apply-component,
                                  deploy, suspend or step-group, or names a WorkflowStepDefinition.
                                type: string
                            type: object
                          type: array
                        timeout:
                          description: Timeout is a Go duration, counted from the
                            step's first run.
                          type: string
                        type:
                          description: Type is a built-in type, such as apply-component,
                            deploy, suspend or step-group, or names a WorkflowStepDefinition.
                          type: string
                      type: object
                    type: array
                type: object
            type: object
          status:
            description: Status says how the delivery stands, and how healthy the
              components are.
            properties:
              applicationPoliciesConfigMap:
                description: ApplicationPoliciesConfigMap is written by other controllers
                  only.
                type: string
              appliedApplicationPolicies:
                description: AppliedApplicationPolicies is written by other controllers
                  only.
                items:
                  properties:
                    annotationsCount:
                      description: AnnotationsCount counts the annotations that it
                        added.
                      type: integer
                    applied:
                      description: Applied is set if the policy took effect.
                      type: boolean
                    definitionRevisionName:
                      description: DefinitionRevisionName names the DefinitionRevision
                        that was used.
                      type: string
                    error:
                      description: Error is set if it failed.
                      type: boolean
                    hasContext:
                      description: HasContext is set if it added to the templates'
                        context.
                      type: boolean
                    labelsCount:
                      description: LabelsCount counts the labels that it added.
                      type: integer
                    message:
                      description: Message explains the outcome.
                      type: string
                    name:
                      description: Name is the policy's name.
                      type: string
                    namespace:
                      description: Namespace is the namespace of the policy's definition.
                      type: string
                    revision:
                      description: Revision is that revision's number.
                      format: int64
                      type: integer
                    revisionHash:
                      description: RevisionHash is that revision's hash.
                      type: string
                    source:
                      description: Source says where the policy came from.
                      type: string
                    specModified:
                      description: SpecModified is set if it changed the Application's
                        spec.
                      type: boolean
                    type:
                      description: Type is the policy's type.
                      type: string
                  type: object
                type: array
              appliedResources:
                description: AppliedResources lists the objects of the current run,
                  in order of first apply.
                items:
                  properties:
                    apiVersion:
                      type: string
                    cluster:
                      description: Cluster names the object's cluster. It is empty
                        for the host.
                      type: string
                    creator:
                      description: 'Creator says what applied the object: workflow
                        or policy.'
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
                description: Components refers to the workloads that were applied.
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
                description: Conditions describe the state, with one entry for each
                  aspect.
                items:
                  properties:
                    lastTransitionTime:
                      description: LastTransitionTime is when the condition's status
                        last changed.
                      format: date-time
                      type: string
                    message:
                      description: Message explains the status to people.
                      type: string
                    reason:
                      description: Reason is the cause of the status, in CamelCase.
                      type: string
                    status:
                      description: Status is True, False or Unknown.
                      type: string
                    type:
                      description: Type names the aspect, such as Ready or Synced.
                      type: string
                  type: object
                type: array
              latestRevision:
                description: LatestRevision names the newest ApplicationRevision.
                properties:
                  name:
                    description: Name is the name of the revision's object.
                    type: string
                  revision:
                    description: Revision is the revision's number. Numbers only grow.
                    format: int64
                    type: integer
                  revisionHash:
                    description: RevisionHash is a hash of the revision's content.
                    type: string
                type: object
              observedGeneration:
                description: ObservedGeneration is the generation of the spec that
                  this status describes.
                format: int64
                type: integer
              policy:
                description: PolicyStatus is written by other controllers only.
                items:
                  properties:
                    name:
                      description: Name is the policy's name.
                      type: string
                    status:
                      description: Status is what the policy reports.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type:
                      description: Type is the policy's type.
                      type: string
                  type: object
                type: array
              resourceTracker:
                description: ResourceTracker refers to the tracker that lists what
                  was applied.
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
                description: Rollout is the progress of spec.rolloutPlan.
                properties:
                  LastSourceAppRevision:
                    description: LastSourceAppRevision is the revision that served
                      before it.
                    type: string
                  batchRollingState:
                    description: BatchRollingState says where the current batch stands,
                      such as batchInRolling or batchReady.
                    type: string
                  conditions:
                    description: Conditions describe the state, with one entry for
                      each aspect.
                    items:
                      properties:
                        lastTransitionTime:
                          description: LastTransitionTime is when the condition's
                            status last changed.
                          format: date-time
                          type: string
                        message:
                          description: Message explains the status to people.
                          type: string
                        reason:
                          description: Reason is the cause of the status, in CamelCase.
                          type: string
                        status:
                          description: Status is True, False or Unknown.
                          type: string
                        type:
                          description: Type names the aspect, such as Ready or Synced.
                          type: string
                      type: object
                    type: array
                  currentBatch:
                    description: CurrentBatch counts from 0.
                    format: int32
                    type: integer
                  lastAppliedPodTemplateIdentifier:
                    description: LastAppliedPodTemplateIdentifier identifies the one
                      that last succeeded.
                    type: string
                  lastTargetAppRevision:
                    description: LastUpgradedTargetAppRevision is the Application
                      revision being rolled out.
                    type: string
                  rollingState:
                    description: RollingState says where the rollout stands, such
                      as rollingInBatches, rolloutSucceed or rolloutFailed.
                    type: string
                  rolloutOriginalSize:
                    description: RolloutOriginalSize is the number of replicas at
                      the start.
                    format: int32
                    type: integer
                  rolloutTargetSize:
                    description: RolloutTargetSize is the number of replicas at the
                      end.
                    format: int32
                    type: integer
                  targetGeneration:
                    description: NewPodTemplateIdentifier identifies the workload
                      being rolled out.
                    type: string
                  upgradedReadyReplicas:
                    description: UpgradedReadyReplicas counts the new replicas that
                      are ready.
                    format: int32
                    type: integer
                  upgradedReplicas:
                    description: UpgradedReplicas is the number last asked of the
                      target.
                    format: int32
                    type: integer
                type: object
              services:
                description: Services has an entry for each component at each placement.
                items:
                  properties:
                    cluster:
                      description: Cluster is the cluster that it was placed in.
                      type: string
                    details:
                      additionalProperties:
                        type: string
                      description: 'Details would hold what the definition''s status.details
                        gives. Not supported: it is not written.'
                      type: object
                    env:
                      description: Env is the environment, under an env-binding policy.
                      type: string
                    healthy:
                      description: Healthy covers the workload and all its traits.
                      type: boolean
                    message:
                      description: Message is what the definition's customStatus says,
                        or why the component is unhealthy.
                      type: string
                    name:
                      description: Name is the component's name.
                      type: string
                    namespace:
                      description: Namespace is where the component was placed.
                      type: string
                    scopes:
                      description: Scopes refers to the scope instances that the component
                        belongs to.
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
                      description: Traits gives the health of each trait.
                      items:
                        properties:
                          details:
                            additionalProperties:
                              type: string
                            description: 'Details would hold what the definition''s
                              status.details gives. Not supported: it is not written.'
                            type: object
                          healthy:
                            description: Healthy is set if the trait's objects exist
                              and pass its health policy.
                            type: boolean
                          message:
                            description: Message is what the definition's customStatus
                              says, or why the trait is unhealthy.
                            type: string
                          pending:
                            description: Pending is set while the trait waits for
                              the stages before its own.
                            type: boolean
                          type:
                            description: Type is the trait's type.
                            type: string
                        type: object
                      type: array
                    workloadDefinition:
                      description: WorkloadDefinition is the workload's API version
                        and kind.
                      properties:
                        apiVersion:
                          description: APIVersion is the kind's group and version,
                            such as apps/v1.
                          type: string
                        kind:
                          description: Kind is the kind's name, such as Deployment.
                          type: string
                      type: object
                    workloadHealthy:
                      description: WorkloadHealthy is the health of the workload,
                        without the traits.
                      type: boolean
                  type: object
                type: array
              status:
                description: 'Phase sums up where the Application stands: starting,
                  rendering, generatingPolicy, runningWorkflow, workflowSuspending,
                  rollingOut, workflowFailed, workflowTerminated, workflowFinished,
                  running, unhealthy or deleting.'
                type: string
              workflow:
                description: Workflow is the state of the current run. Removing it
                  starts a new one.
                properties:
                  appRevision:
                    description: AppRevision is the revision, or the publish version,
                      that the run delivers.
                    type: string
                  contextBackend:
                    description: ContextBackend is the ConfigMap that holds the run's
                      variables.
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
                    description: EndTime is when the run ended.
                    format: date-time
                    type: string
                  finished:
                    description: Finished is set once the run is over, however it
                      ended.
                    type: boolean
                  message:
                    description: Message explains the phase to people.
                    type: string
                  mode:
                    description: Mode is the order in which the steps run.
                    type: string
                  pauseTime:
                    description: PauseTime is when the steps' clocks were stopped,
                      while they are.
                    format: date-time
                    type: string
                  startTime:
                    description: StartTime is when the run began.
                    format: date-time
                    type: string
                  status:
                    description: Phase sums up where the run stands, such as executing,
                      suspending, failed or succeeded.
                    type: string
                  steps:
                    description: Steps has the state of each top-level step.
                    items:
                      properties:
                        attempts:
                          description: Attempts counts the tries that failed and may
                            be repeated.
                          format: int32
                          type: integer
                        firstExecuteTime:
                          description: FirstExecuteTime starts the step's timeout.
                          format: date-time
                          type: string
                        id:
                          description: ID identifies the step in this run.
                          type: string
                        lastExecuteTime:
                          description: LastExecuteTime is written by other controllers
                            only.
                          format: date-time
                          type: string
                        message:
                          description: Message explains the phase to people.
                          type: string
                        name:
                          description: Name is the step's name.
                          type: string
                        nextAttemptTime:
                          description: NextAttemptTime is when the next of those is
                            due.
                          format: date-time
                          type: string
                        pausedSeconds:
                          description: PausedSeconds is how long the run has been
                            paused since, which does not count.
                          format: int64
                          type: integer
                        phase:
                          description: Phase is pending, running, suspending, succeeded,
                            skipped, failed or stopped. A user may set it to running
                            to resume a suspending step.
                          type: string
                        reason:
                          description: Reason is the cause of the phase, such as Wait,
                            Timeout or FailedAfterRetries.
                          type: string
                        resumeTime:
                          description: ResumeTime is when a suspending step ends by
                            itself. A pause puts that off.
                          format: date-time
                          type: string
                        resumed:
                          description: Resumed is set once the step has been let past
                            a suspension.
                          type: boolean
                        subSteps:
                          description: SubSteps is the state of a group's members.
                          x-kubernetes-preserve-unknown-fields: true
                        type:
                          description: Type is the step's type.
                          type: string
                      type: object
                    type: array
                  suspend:
                    description: Suspend may be set by a user to hold the run, and
                      cleared to resume it.
                    type: boolean
                  suspendState:
                    description: SuspendState is written by other controllers only.
                    type: string
                  terminated:
                    description: Terminated may be set by a user to end the run.
                    type: boolean
                type: object
              workflowRestartScheduledAt:
                description: WorkflowRestartScheduledAt is written by other controllers
                  only.
                format: date-time
                type: string
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
