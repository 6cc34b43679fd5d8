# Each value that starts with "hunter" is a Secret's, and is copied to some other place.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {syncMode: Push, region: eu}
status:
  conditions:
  - {type: Ready, status: "True", reason: ClusterReady, message: ready, lastTransitionTime: "2025-12-01T00:00:00Z"}
---
apiVersion: v1
kind: Secret
metadata:
  name: key
  namespace: payments
  annotations:
    kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion": "v1", "kind": "Secret", "stringData": {"p": "hunterA"}}'
stringData: {p: hunterB}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web, namespace: payments}
spec:
  resourceSelectors: [{apiVersion: v1, kind: Secret, name: key}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: o, namespace: payments}
spec:
  overrideRules:
  - overriders:
      plaintext: [{path: /stringData/p, operator: replace, value: hunterD}]
---
apiVersion: core.oam.dev/v1beta1
kind: ComponentDefinition
metadata: {name: sec, namespace: payments}
spec:
  workload: {definition: {apiVersion: v1, kind: Secret}}
  schematic: {cue: {template: 'output: {apiVersion: "v1", kind: "Secret", stringData: p: parameter.p}, parameter: p: string'}}
---
apiVersion: v1
kind: Secret
metadata: {name: db, namespace: payments}
stringData: {p: "hunter\"F\n", namespace: payments}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: a, namespace: payments}
spec:
  components: [{name: c, type: sec, properties: {p: initial}}]
  workflow:
    steps:
    - {name: r, type: read-object, properties: {apiVersion: v1, kind: Secret, name: db, namespace: payments}, outputs: [{name: password, valueFrom: output.value.stringData.p}]}
    - {name: c, type: apply-component, properties: {component: c}, inputs: [{from: password, parameterKey: p}]}
    - {name: q, type: read-object, properties: {apiVersion: v1, kind: Secret, name: db, namespace: payments}, outputs: [{name: bad, valueFrom: 'output.value.stringData.p + 1'}]}
