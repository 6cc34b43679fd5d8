# Frankfurt returns and loses its taint. The shop stays where it is.
apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: frankfurt}
status:
  conditions: [{type: Ready, status: "True"}]
