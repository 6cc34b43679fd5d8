apiVersion: example.com/v1
kind: Database
metadata: {name: db, namespace: shop}
spec: {storage: 2Gi}
