apiVersion: db.example.com/v1
kind: EtcdCluster
metadata: {name: orders, namespace: default}
spec:
  image: gcr.io/etcd-development/etcd:v3.5.21
  members: 3
  storage: 4Gi
  resources:
    requests: {cpu: 100m, memory: 256Mi}
  canarySeconds: 60
  rollbackAfterSeconds: 600
