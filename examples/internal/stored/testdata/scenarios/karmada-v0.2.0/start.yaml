# A workload with a dependency, and a name that must be cut.
apiVersion: membercluster.karmada.io/v1alpha1
kind: MemberCluster
metadata: {name: east}
spec: {manageMode: Delegation, accepted: true}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "example.com/web:1", envFrom: [{configMapRef: {name: settings}}]}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {THEME: dark, BANNER: sale}
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: long-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name-name
  namespace: shop
---
apiVersion: propagationstrategy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: web, namespace: shop}
spec:
  resourceSelectors:
    - {apiVersion: apps/v1, kind: Deployment, name: web}
    - {apiVersion: v1, kind: ServiceAccount}
  association: true
  placement: {clusterAffinity: {clusterNames: [east]}}
