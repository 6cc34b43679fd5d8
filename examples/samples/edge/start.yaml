# Two shops, each a group of nodes, run the till with their own registry and settings.
apiVersion: v1
kind: Node
metadata: {name: box-1, labels: {shop: harbour}}
---
apiVersion: v1
kind: Node
metadata: {name: box-2, labels: {shop: harbour}}
---
apiVersion: v1
kind: Node
metadata: {name: box-3, labels: {shop: station}}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: NodeGroup
metadata: {name: harbour}
spec:
  matchLabels: {shop: harbour}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: NodeGroup
metadata: {name: station}
spec:
  matchLabels: {shop: station}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: till, namespace: retail}
spec:
  workloadTemplate:
    manifests:
    - apiVersion: apps/v1
      kind: Deployment
      metadata: {name: till}
      spec:
        replicas: 1
        selector:
          matchLabels: {app: till}
        template:
          metadata:
            labels: {app: till}
          spec:
            containers:
            - name: till
              image: registry.example.com/retail/till:3.2
    - apiVersion: v1
      kind: Service
      metadata: {name: till}
      spec:
        selector: {app: till}
        ports:
        - port: 8080
  workloadScope:
    targetNodeGroups:
    - name: harbour
      overriders:
        replicas: 2
        imageOverriders:
        - {component: Registry, operator: replace, value: harbour.example.com}
    - name: station
      overriders:
        envOverriders:
        - containerName: till
          operator: add
          value:
          - {name: OPEN_LATE, value: "true"}
