# The database's owners accept a short outage, and the held operation starts by itself.
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata: {name: db, namespace: shop}
spec:
  minAvailable: 0
