# The shop runs in Frankfurt. A cluster that is not ready is tainted, and a minute
# later the shop moves to Dublin.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt}
spec: {syncMode: Push}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {syncMode: Push}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterTaintPolicy
metadata: {name: unready}
spec:
  addOnConditions: [{conditionType: Ready, operator: NotIn, statusValues: ["True"]}]
  removeOnConditions: [{conditionType: Ready, operator: In, statusValues: ["True"]}]
  taints: [{key: example.com/down, effect: NoExecute}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web}
spec:
  replicas: 4
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: app, image: "registry.example.com/shop/web:1.0"}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {namespace: shop, name: web}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinities:
      - {affinityName: home, clusterNames: [frankfurt]}
      - {affinityName: standby, clusterNames: [dublin]}
    clusterTolerations:
      - {key: example.com/down, operator: Exists, effect: NoExecute, tolerationSeconds: 60}
