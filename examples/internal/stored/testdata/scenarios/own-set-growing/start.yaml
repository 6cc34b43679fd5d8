apiVersion: storage.k8s.io/v1
kind: StorageClass
metadata:
  name: disk
  annotations: {storageclass.kubernetes.io/is-default-class: "true"}
provisioner: example.com/disk
allowVolumeExpansion: true
---
apiVersion: example.com/v1
kind: Database
metadata: {name: db, namespace: shop}
spec: {replicas: 1, image: example.com/db:1, storage: 1Gi}
