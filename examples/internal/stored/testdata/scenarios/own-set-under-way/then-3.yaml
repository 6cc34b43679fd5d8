apiVersion: v1
kind: Node
metadata: {name: node-a}
spec: {unschedulable: true}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: soaking, namespace: shop}
spec: {image: example.com/db:2}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: leaving, namespace: shop}
spec: {replicas: 1, busy: true}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: joining, namespace: shop}
spec: {replicas: 2, busy: true}
---
apiVersion: v1
kind: Pod
metadata: {name: restarting-0, namespace: shop, annotations: {kubeplan.io/restart: "true"}}
