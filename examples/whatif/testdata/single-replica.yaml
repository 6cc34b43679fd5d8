# One pod, which its budget never lets go.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: a}}
- {apiVersion: v1, kind: Node, metadata: {name: b}}
- apiVersion: policy/v1
  kind: PodDisruptionBudget
  metadata: {name: api}
  spec: {minAvailable: 1, selector: {matchLabels: {app: api}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api, uid: api}
  spec:
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec: &pod
        containers: [{name: app, image: "example.com/api:1"}]
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: api-v1
    uid: api-v1
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: api, uid: api, controller: true}]
  spec:
    replicas: 1
    selector: {matchLabels: &labels {app: api, pod-template-hash: v1}}
    template: {metadata: {labels: *labels}, spec: *pod}
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-v1-a
    labels: *labels
    ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: api-v1, uid: api-v1, controller: true}]
  spec: {<<: *pod, nodeName: a}
