apiVersion: v1
kind: Node
metadata: {name: node-a}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: moving, namespace: shop}
spec: {replicas: 1, image: example.com/db:1}
