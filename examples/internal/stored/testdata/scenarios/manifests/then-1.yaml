apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: data, namespace: shop}
spec:
  placement: {clusterAffinity: {clusterNames: [west]}}
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {THEME: light}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: till, namespace: shop}
spec:
  workloadScope: {}
  workloadTemplate:
    manifests:
    - apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        ttlSecondsAfterFinished: 0
        template:
          spec: {restartPolicy: Never, containers: [{name: migrate, image: "example.com/migrate:1"}]}
