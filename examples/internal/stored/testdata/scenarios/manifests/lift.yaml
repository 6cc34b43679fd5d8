apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: data, namespace: shop}
spec:
  placement: {clusterAffinity: {clusterNames: [east, west]}}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata: {name: setup, namespace: karmada-es-east}
spec:
  workload: {manifests: []}
