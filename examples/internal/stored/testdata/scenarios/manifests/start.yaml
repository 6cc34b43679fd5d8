# A claim that moves, one that goes with its Work, drift, and a Job that has just been created.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
spec: {syncMode: Push}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: west}
spec: {syncMode: Push}
status:
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: v1
kind: PersistentVolumeClaim
metadata: {name: data, namespace: shop}
spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
---
apiVersion: policy.karmada.io/v1alpha1
kind: PropagationPolicy
metadata: {name: data, namespace: shop}
spec:
  resourceSelectors: [{apiVersion: v1, kind: PersistentVolumeClaim}]
  placement: {clusterAffinity: {clusterNames: [east]}}
---
apiVersion: work.karmada.io/v1alpha1
kind: Work
metadata:
  name: setup
  namespace: karmada-es-east
  annotations: {kubeplan.io/template-deleted: "true"}
spec:
  workload:
    manifests:
    - apiVersion: v1
      kind: Namespace
      metadata: {name: scratch}
---
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata: {name: store, namespace: shop}
spec:
  components: []
  workflow:
    steps:
    - name: settings
      type: apply-object
      properties:
        value: {apiVersion: v1, kind: ConfigMap, metadata: {name: settings, namespace: shop}, data: {THEME: dark}}
