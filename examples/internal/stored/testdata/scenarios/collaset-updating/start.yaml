# Four sets on one node.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  allocatable: {pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: db, namespace: shop}
spec:
  replicas: 2
  selector: {matchLabels: {app: db}}
  template:
    metadata: {labels: {app: db}}
    spec:
      containers: [{name: app, image: "example.com/db:1"}]
  volumeClaimTemplates:
    - metadata: {name: data}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  replicas: 1
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers: [{name: app, image: "example.com/web:1"}]
  updateStrategy: {podUpgradePolicy: Replace}
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: cache, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  selector: {matchLabels: {app: cache}}
  template:
    metadata: {labels: {app: cache}}
    spec:
      containers: [{name: app, image: "example.com/cache:1"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: queue-with-a-name-so-long-that-those-of-its-pods-must-be-short, namespace: shop}
spec:
  replicas: 1
  namingStrategy: {podNamingSuffixPolicy: PersistentSequence}
  updateStrategy: {podUpgradePolicy: Recreate}
  selector: {matchLabels: {app: queue}}
  template:
    metadata: {labels: {app: queue}}
    spec:
      containers: [{name: app, image: "example.com/queue:1"}]
