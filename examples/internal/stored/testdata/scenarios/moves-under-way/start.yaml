apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
spec: {syncMode: Push}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
spec: {syncMode: Push}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: north}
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
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers: [{name: app, image: "registry.example.com/shop/web:1.0"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: lock}
spec:
  replicas: 1
  selector:
    matchLabels: {app: lock}
  template:
    metadata:
      labels: {app: lock}
    spec:
      containers: [{name: app, image: "registry.example.com/shop/lock:1.0"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: api}
spec:
  replicas: 1
  selector:
    matchLabels: {app: api}
  template:
    metadata:
      labels: {app: api}
    spec:
      containers: [{name: app, image: "registry.example.com/shop/api:1.0"}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  namespace: shop
  name: web
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}]
  placement:
    clusterAffinities:
      - {affinityName: home, clusterNames: [east]}
      - {affinityName: standby, clusterNames: [west]}
  failover: {application: {decisionConditions: {tolerationSeconds: 3600}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  namespace: shop
  name: lock
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: lock}]
  placement:
    clusterAffinities:
      - {affinityName: home, clusterNames: [east]}
      - {affinityName: standby, clusterNames: [west]}
  failover: {cluster: {purgeMode: Directly}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata:
  namespace: shop
  name: api
  annotations: {kubeplan.io/max-unavailable-clusters: "1", kubeplan.io/rollout-by: stage}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: api}]
  placement:
    clusterAffinity: {clusterNames: [north, west]}
