# A copy for a group, a copy for a selector with expressions, and a cluster-scoped object.
apiVersion: v1
kind: Node
metadata: {name: box-1, labels: {shop: harbour}}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: NodeGroup
metadata: {name: harbour}
spec:
  matchLabels: {shop: harbour}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: till, namespace: shop}
spec:
  workloadTemplate:
    manifests:
      - apiVersion: apps/v1
        kind: Deployment
        metadata: {name: till}
        spec:
          selector: {matchLabels: {app: till}}
          template:
            metadata: {labels: {app: till}}
            spec:
              containers: [{name: till, image: "example.com/till:1"}]
      - apiVersion: rbac.authorization.k8s.io/v1
        kind: ClusterRole
        metadata: {name: till}
        rules: [{apiGroups: [""], resources: [nodes], verbs: [get]}]
  workloadScope:
    targetNodeGroups: [{name: harbour}]
    targetNodeLabels:
      - labelSelector:
          matchLabels: {shop: harbour}
          matchExpressions: [{key: size, operator: NotIn, values: [small, tiny]}]
