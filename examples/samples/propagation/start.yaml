# Nine replicas are divided by free room over two regions, one cluster in each.
# The ConfigMap follows them, and European clusters pull from a mirror.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt}
spec: {syncMode: Push, region: eu}
status:
  conditions: [{type: Ready, status: "True"}]
  resourceSummary:
    allocatable: {cpu: "48", pods: "200"}
    allocated: {cpu: "8", pods: "20"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {syncMode: Push, region: eu}
status:
  conditions: [{type: Ready, status: "True"}]
  resourceSummary:
    allocatable: {cpu: "32", pods: "200"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: oregon}
spec: {syncMode: Push, region: us}
status:
  conditions: [{type: Ready, status: "True"}]
  resourceSummary:
    allocatable: {cpu: "20", pods: "200"}
---
apiVersion: v1
kind: ConfigMap
metadata: {namespace: shop, name: settings}
data: {THEME: dark}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web}
spec:
  replicas: 9
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
        - name: app
          image: registry.example.com/shop/web:1.0
          envFrom: [{configMapRef: {name: settings}}]
          resources:
            requests: {cpu: "1"}
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {namespace: shop, name: eu-mirror}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment}]
  overrideRules:
    - targetCluster:
        fieldSelector:
          matchExpressions: [{key: region, operator: In, values: [eu]}]
      overriders:
        imageOverrider: [{component: Registry, operator: replace, value: eu.example.com}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {namespace: shop, name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  propagateDeps: true
  dependentOverrides: [eu-mirror]
  placement:
    spreadConstraints:
      - {spreadByField: region, minGroups: 2}
      - {spreadByField: cluster, maxGroups: 2}
    replicaScheduling:
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
