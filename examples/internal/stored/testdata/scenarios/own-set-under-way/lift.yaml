apiVersion: example.com/v1
kind: Database
metadata: {name: undone, namespace: shop}
spec: {image: example.com/db:1}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: leaving, namespace: shop}
spec: {busy: false}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: joining, namespace: shop}
spec: {busy: false}
---
apiVersion: example.com/v1
kind: Database
metadata: {name: restarting, namespace: shop}
spec: {paused: false}
