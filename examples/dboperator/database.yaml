apiVersion: db.example.com/v1
kind: Database
metadata: {name: orders, namespace: default}
spec:
  repository: registry.example.com/db
  version: "16.4"
  exporter: registry.example.com/exporter:1
  members: 5
  storage: 10Gi
  zones:
    - name: a
    - name: b
      env: [{name: CACHE_SIZE, value: 8Gi}]
    - name: c
      registry: mirror.example.com
