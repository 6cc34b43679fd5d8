# A rebalancer brings it home.
apiVersion: apps.karmada.io/v1alpha1
kind: WorkloadRebalancer
metadata: {name: home-again}
spec:
  workloads: [{apiVersion: apps/v1, kind: Deployment, namespace: shop, name: web}]
