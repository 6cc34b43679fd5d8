# The kubelet is back, and the other pod of db may follow.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: db, namespace: shop}
spec:
  updateStrategy: {rollingUpdate: {byPartition: {partition: 0}}}
