# Four nodes, three workloads, and a kernel patch for three of the nodes.
# The database has one replica and a budget that needs it, so node-c cannot be drained.
#
#   whatif -f start.yaml --drain node-a,node-b,node-c
#   whatif -f start.yaml --then then-1.yaml
apiVersion: v1
kind: Node
metadata: {name: node-a, labels: {pool: general}}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata: {name: node-b, labels: {pool: general}}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata: {name: node-c, labels: {pool: general}}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: v1
kind: Node
metadata: {name: node-d, labels: {pool: general}}
status:
  allocatable: {cpu: "4", memory: 16Gi, pods: "110"}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: web, namespace: shop, uid: web}
spec:
  replicas: 4
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 500m}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]
spec:
  nodeName: node-a
  containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 500m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]
spec:
  nodeName: node-a
  containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 500m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-2
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]
spec:
  nodeName: node-b
  containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 500m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: web-3
  namespace: shop
  labels: {app: web}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: web, uid: web, controller: true}]
spec:
  nodeName: node-d
  containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 500m}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: web, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  maxUnavailable: 1
status: {observedGeneration: 1, expectedPods: 4, currentHealthy: 4, desiredHealthy: 3, disruptionsAllowed: 1}
---
apiVersion: apps/v1
kind: ReplicaSet
metadata: {name: cache, namespace: shop, uid: cache}
spec:
  replicas: 2
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers: [{name: app, image: "example.com/cache:1", resources: {requests: {cpu: 250m}}}]
      volumes: [{name: scratch, emptyDir: {}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-0
  namespace: shop
  labels: {app: cache}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cache, uid: cache, controller: true}]
spec:
  nodeName: node-b
  containers: [{name: app, image: "example.com/cache:1", resources: {requests: {cpu: 250m}}}]
  volumes: [{name: scratch, emptyDir: {}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: v1
kind: Pod
metadata:
  name: cache-1
  namespace: shop
  labels: {app: cache}
  ownerReferences: [{apiVersion: apps/v1, kind: ReplicaSet, name: cache, uid: cache, controller: true}]
spec:
  nodeName: node-d
  containers: [{name: app, image: "example.com/cache:1", resources: {requests: {cpu: 250m}}}]
  volumes: [{name: scratch, emptyDir: {}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: apps/v1
kind: StatefulSet
metadata: {name: db, namespace: shop, uid: db}
spec:
  replicas: 1
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: app, image: "example.com/db:1", resources: {requests: {cpu: "2"}}}]
---
apiVersion: v1
kind: Pod
metadata:
  name: db-0
  namespace: shop
  labels: {app: db}
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db, controller: true}]
spec:
  nodeName: node-c
  containers: [{name: app, image: "example.com/db:1", resources: {requests: {cpu: "2"}}}]
status: {phase: Running, conditions: [{type: Ready, status: "True"}]}
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db, namespace: shop}
spec:
  selector: {matchLabels: {app: db}}
  minAvailable: 1
status: {observedGeneration: 1, expectedPods: 1, currentHealthy: 1, desiredHealthy: 1, disruptionsAllowed: 0}
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeDisruptionBudget
metadata: {name: general}
spec:
  selector: {pool: general}
  maxUnavailable: 2
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperation
metadata: {name: patch-a}
spec:
  nodeName: node-a
  jobTemplate:
    metadata: {namespace: ops}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: patch, image: "example.com/patch-kernel:1"}]
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperation
metadata: {name: patch-b}
spec:
  nodeName: node-b
  jobTemplate:
    metadata: {namespace: ops}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: patch, image: "example.com/patch-kernel:1"}]
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperation
metadata: {name: patch-c}
spec:
  nodeName: node-c
  jobTemplate:
    metadata: {namespace: ops}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: patch, image: "example.com/patch-kernel:1"}]
