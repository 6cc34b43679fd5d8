# The others start on the second node.
apiVersion: v1
kind: Node
metadata: {name: node-a}
spec: {taints: [{key: full, effect: NoSchedule}]}
---
apiVersion: v1
kind: Node
metadata: {name: node-b}
status: {conditions: [{type: Ready, status: "True"}]}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: soaking, namespace: shop}
spec: {replicas: 2, image: example.com/db:1}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: undone, namespace: shop}
spec: {replicas: 1, image: example.com/db:1}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: leaving, namespace: shop}
spec: {replicas: 2, image: example.com/db:1}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: joining, namespace: shop}
spec: {replicas: 1, image: example.com/db:1}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: restarting, namespace: shop}
spec: {replicas: 1, image: example.com/db:1}
---
# The last member that serves would be left to a drain.
apiVersion: example.com/v1
kind: Database
metadata: {name: moving, namespace: shop}
spec: {replicas: 2}
