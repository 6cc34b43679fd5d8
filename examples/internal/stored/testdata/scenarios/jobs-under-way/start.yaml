# Two pods of a set, and one on a node of its own, which no load balancer has registered.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  allocatable: {pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: cart, namespace: shop}
spec:
  replicas: 2
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: cart}}
  template:
    metadata: {labels: {app: cart}}
    spec:
      containers: [{name: app, image: "example.com/cart:1"}]
---
apiVersion: v1
kind: Node
metadata: {name: node-b}
spec: {unschedulable: true}
---
apiVersion: v1
kind: Pod
metadata:
  name: unlisted
  namespace: shop
  labels: {kusionstack.io/control: "true"}
  annotations:
    pod.kusionstack.io/available-conditions: '{"expectedFinalizers":{"balancer":"prot.podopslifecycle.kusionstack.io/balancer"}}'
spec:
  nodeName: node-b
  readinessGates: [{conditionType: pod.kusionstack.io/service-ready}]
  containers: [{name: app, image: "example.com/app:1"}]
