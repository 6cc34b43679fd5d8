# One Deployment goes to two clusters. The one in Europe pulls from a mirror.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: dublin}
spec: {syncMode: Push, region: eu}
status:
  conditions:
  - {type: Ready, status: "True", reason: ClusterReady, message: ready, lastTransitionTime: "2025-12-01T00:00:00Z"}
  apiEnablements:
  - groupVersion: apps/v1
    resources:
    - {name: deployments, kind: Deployment}
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: ohio}
spec: {syncMode: Push, region: us}
status:
  conditions:
  - {type: Ready, status: "True", reason: ClusterReady, message: ready, lastTransitionTime: "2025-12-01T00:00:00Z"}
  apiEnablements:
  - groupVersion: apps/v1
    resources:
    - {name: deployments, kind: Deployment}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector:
    matchLabels: {app: web}
  template:
    metadata:
      labels: {app: web}
    spec:
      containers:
      - name: app
        image: registry.example.com/shop/web:1.4
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web, namespace: shop}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: web}
  placement:
    clusterAffinity:
      clusterNames: [dublin, ohio]
---
apiVersion: policy.karmada.io/v1alpha1
kind: ClusterOverridePolicy
metadata: {name: mirror}
spec:
  overrideRules:
  - targetCluster:
      fieldSelector:
        matchExpressions:
        - {key: region, operator: In, values: [eu]}
    overriders:
      imageOverrider:
      - {component: Registry, operator: replace, value: eu.example.com}
