# More than two clusters have room for. Run with --explain to see what would make it fit.
apiVersion: apps/v1
kind: Deployment
metadata: {namespace: shop, name: web}
spec: {replicas: 30}
