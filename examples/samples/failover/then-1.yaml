# Frankfurt is lost. Its copy goes only once Dublin's is healthy.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt}
status:
  conditions: [{type: Ready, status: "False"}]
