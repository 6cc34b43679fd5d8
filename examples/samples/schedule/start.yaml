# Two regions but only two clusters: the small one in the second region beats a larger one in the first.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: paris}
spec:
  syncMode: Push
  region: eu
status:
  conditions: [{type: Ready, status: "True", reason: ClusterReady, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  resourceSummary:
    allocatable: {cpu: "12", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: milan}
spec:
  syncMode: Push
  region: eu
status:
  conditions: [{type: Ready, status: "True", reason: ClusterReady, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  resourceSummary:
    allocatable: {cpu: "10", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: ohio}
spec:
  syncMode: Push
  region: us
status:
  conditions: [{type: Ready, status: "True", reason: ClusterReady, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  resourceSummary:
    allocatable: {cpu: "4", pods: "110"}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: oregon}
spec:
  syncMode: Push
  region: us
  taints: [{key: maintenance, effect: NoSchedule}]
status:
  conditions: [{type: Ready, status: "True", reason: ClusterReady, message: "", lastTransitionTime: "2026-01-01T00:00:00Z"}]
  resourceSummary:
    allocatable: {cpu: "16", pods: "110"}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {namespace: shop, name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    spreadConstraints:
    - {spreadByField: region, minGroups: 2}
    - {spreadByField: cluster, maxGroups: 2}
    replicaScheduling:
      replicaSchedulingType: Divided
      weightPreference: {dynamicWeight: AvailableReplicas}
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web}
spec:
  replicas: 8
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: app
        image: registry.example.com/shop/web:1.0
        resources: {requests: {cpu: "1"}}
