# node-b opens, and the finalizer goes.
apiVersion: v1
kind: Node
metadata: {name: node-b}
spec: {unschedulable: false}
---
apiVersion: v1
kind: Pod
metadata: {name: lone, namespace: shop, finalizers: []}
