# The successor has no node to go to.
apiVersion: v1
kind: Node
metadata: {name: node-a}
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: web, namespace: shop, uid: deployment}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec: {containers: [{name: app, image: "example.com/web:1"}]}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata:
  name: web-v1
  namespace: shop
  uid: set
  ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: web, uid: deployment, controller: true}]
spec:
  replicas: 1
  selector: {matchLabels: {app: web, pod-template-hash: v1}}
  template:
    metadata: {labels: {app: web, pod-template-hash: v1}}
    spec: {containers: [{name: app, image: "example.com/web:1"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  labels: {app: web, pod-template-hash: v1}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web-v1, uid: set, controller: true}]
spec: {nodeName: node-a, containers: [{name: app, image: "example.com/web:1"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec: {minAvailable: 1, selector: {matchLabels: {app: web}}}
