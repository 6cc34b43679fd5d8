---
apiVersion: apiextensions.k8s.io/v1
kind: CustomResourceDefinition
metadata:
  annotations:
    controller-gen.kubebuilder.io/version: v0.19.0
  name: propagationworks.propagationstrategy.karmada.io
spec:
  group: propagationstrategy.karmada.io
  names:
    kind: PropagationWork
    listKind: PropagationWorkList
    plural: propagationworks
    singular: propagationwork
  scope: Namespaced
  versions:
  - additionalPrinterColumns:
    - jsonPath: .spec.workload.manifests[*].kind
      name: Kind
      type: string
    - jsonPath: .status.conditions[?(@.type=="Applied")].status
      name: Applied
      type: string
    - jsonPath: .metadata.creationTimestamp
      name: Age
      type: date
    name: v1alpha1
    schema:
      openAPIV3Schema:
        description: PropagationWork carries manifests to the cluster that its namespace
          names.
        properties:
          apiVersion:
            type: string
          kind:
            type: string
          metadata:
            type: object
          spec:
            description: Spec is what to apply.
            properties:
              workload:
                description: Workload holds the manifests.
                properties:
                  manifests:
                    description: Manifests are the whole objects to apply. An object
                      is deleted when its manifest leaves, but a claim, volume, Namespace
                      or CRD is only released.
                    items:
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                    type: array
                type: object
            type: object
          status:
            description: Status is what the member side reports.
            properties:
              conditions:
                description: Conditions are Applied, Progressing, Available and Degraded.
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
              manifestStatuses:
                description: ManifestStatuses says how each manifest fares in the
                  member cluster.
                items:
                  properties:
                    identifier:
                      description: Identifier names the manifest's object.
                      properties:
                        group:
                          description: Group is the object's API group.
                          type: string
                        kind:
                          description: Kind is the object's kind.
                          type: string
                        name:
                          description: Name is the object's name.
                          type: string
                        namespace:
                          description: Namespace is the object's namespace, if it
                            has one.
                          type: string
                        ordinal:
                          description: Ordinal is the manifest's index in the Work.
                          type: integer
                        resource:
                          description: Resource is the kind's lower-case plural.
                          type: string
                        version:
                          description: Version is the object's API version, without
                            the group.
                          type: string
                      required:
                      - kind
                      - name
                      - ordinal
                      - resource
                      - version
                      type: object
                    status:
                      description: Status is that of the member's object. The key
                        "Status" is read as well.
                      type: object
                      x-kubernetes-preserve-unknown-fields: true
                  required:
                  - identifier
                  type: object
                  x-kubernetes-preserve-unknown-fields: true
                type: array
            type: object
        required:
        - spec
        type: object
    served: true
    storage: true
    subresources:
      status: {}
