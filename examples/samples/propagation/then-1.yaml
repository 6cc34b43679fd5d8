# Frankfurt is emptied for maintenance. Only its replicas move.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt}
spec:
  taints: [{key: maintenance, effect: NoExecute}]
