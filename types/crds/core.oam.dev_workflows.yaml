---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: workflows.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: Workflow
    listKind: WorkflowList
    plural: workflows
    singular: workflow
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .mode.steps
      name: Mode
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: Workflow is a list of steps that an Application runs by naming
          it in spec.workflow.ref.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          mode:
            description: Mode sets the order of steps and of sub-steps. The Application's
              own mode wins.
            properties:
              steps:
                description: Steps is StepByStep, the default, to run steps one by
                  one, or DAG to run each once what it depends on is done.
                type: string
              subSteps:
                description: SubSteps is the same for the members of a group. It defaults
                  to DAG.
                type: string
            type: object
          steps:
            description: Steps lists the steps to run.
            items:
              properties:
                dependsOn:
                  description: DependsOn names steps, or the components that they
                    apply.
                  items:
                    type: string
                  type: array
                if:
                  description: 'If decides whether the step runs: a CUE expression,
                    or "always". Unset, it runs if what it depends on has succeeded.'
                  type: string
                inputs:
                  description: Inputs put variables into the step's properties. The
                    step waits for their producers.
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
                meta:
                  description: Meta describes the step to user interfaces.
                  properties:
                    alias:
                      description: Alias is a name to display.
                      type: string
                  type: object
                mode:
                  description: 'Mode orders the sub-steps of a group: StepByStep or
                    DAG.'
                  type: string
                name:
                  description: Name is unique among the workflow's steps and sub-steps.
                  type: string
                outputs:
                  description: Outputs store parts of the step's result as variables,
                    when it succeeds.
                  items:
                    properties:
                      name:
                        description: Name is the variable's name, which inputs refer
                          to.
                        type: string
                      valueFrom:
                        description: ValueFrom is a CUE expression over the result.
                        type: string
                    type: object
                  type: array
                properties:
                  description: Properties are the settings that the type takes.
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                retry:
                  description: Retry says how the step is tried again when the cluster
                    is in its way.
                  properties:
                    interval:
                      description: Interval is a Go duration between tries. Unset
                        means a pause that grows.
                      type: string
                    limit:
                      description: Limit is the number of tries after the first. It
                        defaults to 10.
                      format: int32
                      type: integer
                  type: object
                subSteps:
                  description: SubSteps are the members of a step of type step-group.
                    They cannot be groups.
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
                          or "always". Unset, it runs if what it depends on has succeeded.'
                        type: string
                      inputs:
                        description: Inputs put variables into the step's properties.
                          The step waits for their producers.
                        items:
                          properties:
                            from:
                              description: From is a dotted path that starts at an
                                output's name, context or parameter.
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
                      name:
                        description: Name is unique among the workflow's steps and
                          sub-steps.
                        type: string
                      outputs:
                        description: Outputs store parts of the step's result as variables,
                          when it succeeds.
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
                        description: Retry says how the step is tried again when the
                          cluster is in its way.
                        properties:
                          interval:
                            description: Interval is a Go duration between tries.
                              Unset means a pause that grows.
                            type: string
                          limit:
                            description: Limit is the number of tries after the first.
                              It defaults to 10.
                            format: int32
                            type: integer
                        type: object
                      timeout:
                        description: Timeout is a Go duration, counted from the step's
                          first run.
                        type: string
                      type:
                        description: Type is a built-in type, such as apply-component,
                          deploy, suspend or step-group, or names a WorkflowStepDefinition.
                        type: string
                    type: object
                  type: array
                timeout:
                  description: Timeout is a Go duration, counted from the step's first
                    run.
                  type: string
                type:
                  description: Type is a built-in type, such as apply-component, deploy,
                    suspend or step-group, or names a WorkflowStepDefinition.
                  type: string
              type: object
            type: array
        type: object
    served: true
    storage: true
    subresources: {}
