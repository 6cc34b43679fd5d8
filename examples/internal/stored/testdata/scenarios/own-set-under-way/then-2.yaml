apiVersion: example.com/v1
kind: Database
metadata: {name: undone, namespace: shop}
spec: {image: example.com/db:2, faulty: true}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: restarting, namespace: shop}
spec: {paused: true}
