# Two pods that avoid each other, on the only two nodes.
apiVersion: v1
kind: List
items:
- {apiVersion: v1, kind: Node, metadata: {name: a, labels: {kubernetes.io/hostname: a}}}
- {apiVersion: v1, kind: Node, metadata: {name: b, labels: {kubernetes.io/hostname: b}}}
- apiVersion: apps/v1
  kind: Deployment
  metadata: {name: api, uid: api}
  spec: &workload
    replicas: 2
    selector: {matchLabels: {app: api}}
    template:
      metadata: {labels: {app: api}}
      spec: &pod
        containers: [{name: app, image: "example.com/api:1"}]
        affinity:
          podAntiAffinity:
            requiredDuringSchedulingIgnoredDuringExecution:
            - {topologyKey: kubernetes.io/hostname, labelSelector: {matchLabels: {app: api}}}
- apiVersion: apps/v1
  kind: ReplicaSet
  metadata:
    name: api-1
    uid: api-1
    ownerReferences: [{apiVersion: apps/v1, kind: Deployment, name: api, uid: api, controller: true}]
  spec: *workload
- apiVersion: v1
  kind: Pod
  metadata:
    name: api-1-a
    labels: {app: api}
    ownerReferences: &owner [{apiVersion: apps/v1, kind: ReplicaSet, name: api-1, uid: api-1, controller: true}]
  spec: {<<: *pod, nodeName: a}
- apiVersion: v1
  kind: Pod
  metadata: {name: api-1-b, labels: {app: api}, ownerReferences: *owner}
  spec: {<<: *pod, nodeName: b}
