# A quota refuses the resize of web, and the node has no room for that of db.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  template:
    spec:
      containers: [{name: app, image: "example.com/web:1", resources: {requests: {cpu: 200m}}}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: db, namespace: shop}
spec:
  template:
    spec:
      containers:
      - name: db
        image: example.com/db:1
        resources: {requests: {cpu: "3"}}
        resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]
