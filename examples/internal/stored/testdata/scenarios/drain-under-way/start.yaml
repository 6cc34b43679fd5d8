# node-b is closed, so the successor of single-0 has nowhere to go. The test refuses to evict
# guarded. The budget of lone makes it keep its traffic, and a finalizer keeps the pod.
apiVersion: v1
kind: Node
metadata: {name: node-a, labels: {pool: general}}
status:
  allocatable: {pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: Node
metadata: {name: node-b, labels: {pool: general}}
spec: {unschedulable: true}
status:
  allocatable: {pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: single, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: single}}
  template:
    metadata: {labels: {app: single}}
    spec:
      containers: [{name: app, image: "example.com/single:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: guarded
  namespace: shop
  labels: {kusionstack.io/control: "true"}
spec:
  nodeName: node-a
  readinessGates: [{conditionType: pod.kusionstack.io/service-ready}]
  containers: [{name: app, image: "example.com/app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: lone
  namespace: shop
  labels: {kusionstack.io/control: "true", app: lone}
  finalizers: [example.com/hold]
spec:
  nodeName: node-a
  readinessGates: [{conditionType: pod.kusionstack.io/service-ready}]
  containers: [{name: app, image: "example.com/app:1"}]
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: lone, namespace: shop}
spec:
  selector: {matchLabels: {app: lone}}
  minAvailable: 0
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeDisruptionBudget
metadata: {name: general}
spec:
  selector: {pool: general}
  maxUnavailable: 2
