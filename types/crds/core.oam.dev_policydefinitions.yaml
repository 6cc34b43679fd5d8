---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: policydefinitions.core.oam.dev
spec:
  group: core.oam.dev
  names:
    kind: PolicyDefinition
    listKind: PolicyDefinitionList
    plural: policydefinitions
    singular: policydefinition
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .status.latestRevision.name
      name: Revision
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha2
    schema:
      openAPIV3Schema:
        description: PolicyDefinition is a type of policy, rendered like a component.
          It has the fields of v1beta1.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says how a policy is rendered.
            properties:
              definitionRef:
                description: Reference tells other tools of a resource that belongs
                  to this type.
                properties:
                  name:
                    description: Name is PLURAL.GROUP, as a CustomResourceDefinition
                      is named.
                    type: string
                  version:
                    description: Version defaults to the first that the CustomResourceDefinition
                      lists.
                    type: string
                type: object
              global:
                description: 'Global would apply the policy to every Application.
                  Not supported: it gives a warning.'
                type: boolean
              manageHealthCheck:
                description: 'ManageHealthCheck would leave health checks to the policy.
                  Not supported: it gives a warning.'
                type: boolean
              priority:
                description: 'Priority would order global policies. Not supported:
                  it gives a warning.'
                format: int32
                type: integer
              schematic:
                description: Schematic holds the template.
                properties:
                  cue:
                    description: CUE is a template in the CUE language.
                    properties:
                      template:
                        description: Template is the CUE source. It gets the properties
                          as parameter.
                        type: string
                    type: object
                  helm:
                    description: HELM is a chart, installed through Flux.
                    properties:
                      release:
                        description: Release is the spec of a HelmRelease.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      repository:
                        description: Repository is the spec of a HelmRepository.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  kube:
                    description: KUBE is a manifest with parameters.
                    properties:
                      parameters:
                        description: Parameters declares the properties that a component
                          may set.
                        items:
                          properties:
                            description:
                              description: Description explains the parameter to people.
                              type: string
                            fieldPaths:
                              description: FieldPaths are where the value is written,
                                such as spec.containers[0].image.
                              items:
                                type: string
                              type: array
                            name:
                              description: Name is the property's name.
                              type: string
                            required:
                              description: Required makes a component without the
                                property fail.
                              type: boolean
                            type:
                              description: ValueType is string, number or boolean.
                              enum:
                              - string
                              - number
                              - boolean
                              type: string
                          type: object
                        type: array
                      template:
                        description: Template is the workload's manifest.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  terraform:
                    description: Terraform is a module, run through a Configuration
                      object.
                    properties:
                      configuration:
                        description: Configuration is the module's text, or its address
                          if Type is remote.
                        type: string
                      customRegion:
                        description: Region is the cloud region to use. A component's
                          property customRegion wins.
                        type: string
                      deleteResource:
                        description: DeleteResource says whether cloud resources go
                          with the Configuration. Unset means that they do.
                        type: boolean
                      gitCredentialsSecretReference:
                        description: GitCredentialsSecretReference names the Secret
                          for fetching a remote module. A component's property of
                          this name wins.
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      path:
                        description: Path is a folder inside a remote module.
                        type: string
                      providerRef:
                        description: ProviderReference names the Provider to run with.
                          A component's property of this name wins.
                        properties:
                          name:
                            description: Name is the object's name.
                            type: string
                          namespace:
                            description: Namespace is the object's namespace.
                            type: string
                        type: object
                      type:
                        description: 'Type is hcl, the default, or remote. Not supported:
                          json, which fails the component.'
                        enum:
                        - hcl
                        - json
                        - remote
                        type: string
                      writeConnectionSecretToRef:
                        description: WriteConnectionSecretToReference names the Secret
                          for the module's outputs. A component's property of this
                          name wins.
                        properties:
                          name:
                            description: Name is the Secret's name.
                            type: string
                          namespace:
                            description: Namespace is the Secret's namespace.
                            type: string
                        type: object
                    type: object
                type: object
              scope:
                description: 'Scope would let the policy change the Application. Not
                  supported: any value gives a warning.'
                type: string
              version:
                description: Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
                type: string
            type: object
          status:
            description: Status says whether the definition is valid, and names its
              latest revision.
            properties:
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
              configMapRef:
                description: 'ConfigMapRef would name a ConfigMap with the parameters''
                  schema. Not supported: it is not written.'
                type: string
              latestRevision:
                description: LatestRevision names the DefinitionRevision of the current
                  spec.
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
            type: object
        type: object
    served: true
    storage: false
    subresources:
      status: {}
  - additionalPrinterColumns:
    - jsonPath: .status.latestRevision.name
      name: Revision
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1beta1
    schema:
      openAPIV3Schema:
        description: PolicyDefinition is a type of policy, rendered like a component.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec says how a policy is rendered.
            properties:
              definitionRef:
                description: Reference tells other tools of a resource that belongs
                  to this type.
                properties:
                  name:
                    description: Name is PLURAL.GROUP, as a CustomResourceDefinition
                      is named.
                    type: string
                  version:
                    description: Version defaults to the first that the CustomResourceDefinition
                      lists.
                    type: string
                type: object
              global:
                description: 'Global would apply the policy to every Application.
                  Not supported: it gives a warning.'
                type: boolean
              manageHealthCheck:
                description: 'ManageHealthCheck would leave health checks to the policy.
                  Not supported: it gives a warning.'
                type: boolean
              priority:
                description: 'Priority would order global policies. Not supported:
                  it gives a warning.'
                format: int32
                type: integer
              schematic:
                description: Schematic holds the template.
                properties:
                  cue:
                    description: CUE is a template in the CUE language.
                    properties:
                      template:
                        description: Template is the CUE source. It gets the properties
                          as parameter.
                        type: string
                    type: object
                  helm:
                    description: HELM is a chart, installed through Flux.
                    properties:
                      release:
                        description: Release is the spec of a HelmRelease.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                      repository:
                        description: Repository is the spec of a HelmRepository.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  kube:
                    description: KUBE is a manifest with parameters.
                    properties:
                      parameters:
                        description: Parameters declares the properties that a component
                          may set.
                        items:
                          properties:
                            description:
                              description: Description explains the parameter to people.
                              type: string
                            fieldPaths:
                              description: FieldPaths are where the value is written,
                                such as spec.containers[0].image.
                              items:
                                type: string
                              type: array
                            name:
                              description: Name is the property's name.
                              type: string
                            required:
                              description: Required makes a component without the
                                property fail.
                              type: boolean
                            type:
                              description: ValueType is string, number or boolean.
                              enum:
                              - string
                              - number
                              - boolean
                              type: string
                          type: object
                        type: array
                      template:
                        description: Template is the workload's manifest.
                        type: object
                        x-kubernetes-preserve-unknown-fields: true
                    type: object
                  terraform:
                    description: Terraform is a module, run through a Configuration
                      object.
                    properties:
                      configuration:
                        description: Configuration is the module's text, or its address
                          if Type is remote.
                        type: string
                      customRegion:
                        description: Region is the cloud region to use. A component's
                          property customRegion wins.
                        type: string
                      deleteResource:
                        description: DeleteResource says whether cloud resources go
                          with the Configuration. Unset means that they do.
                        type: boolean
                      gitCredentialsSecretReference:
                        description: GitCredentialsSecretReference names the Secret
                          for fetching a remote module. A component's property of
                          this name wins.
                        properties:
                          name:
                            type: string
                          namespace:
                            type: string
                        type: object
                        x-kubernetes-map-type: atomic
                      path:
                        description: Path is a folder inside a remote module.
                        type: string
                      providerRef:
                        description: ProviderReference names the Provider to run with.
                          A component's property of this name wins.
                        properties:
                          name:
                            description: Name is the object's name.
                            type: string
                          namespace:
                            description: Namespace is the object's namespace.
                            type: string
                        type: object
                      type:
                        description: 'Type is hcl, the default, or remote. Not supported:
                          json, which fails the component.'
                        enum:
                        - hcl
                        - json
                        - remote
                        type: string
                      writeConnectionSecretToRef:
                        description: WriteConnectionSecretToReference names the Secret
                          for the module's outputs. A component's property of this
                          name wins.
                        properties:
                          name:
                            description: Name is the Secret's name.
                            type: string
                          namespace:
                            description: Namespace is the Secret's namespace.
                            type: string
                        type: object
                    type: object
                type: object
              scope:
                description: 'Scope would let the policy change the Application. Not
                  supported: any value gives a warning.'
                type: string
              version:
                description: Version names this spec's DefinitionRevision, as in NAME-v1.2.0.
                type: string
            type: object
          status:
            description: Status says whether the definition is valid, and names its
              latest revision.
            properties:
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
              configMapRef:
                description: 'ConfigMapRef would name a ConfigMap with the parameters''
                  schema. Not supported: it is not written.'
                type: string
              latestRevision:
                description: LatestRevision names the DefinitionRevision of the current
                  spec.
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
            type: object
        type: object
    served: true
    storage: true
    subresources:
      status: {}
