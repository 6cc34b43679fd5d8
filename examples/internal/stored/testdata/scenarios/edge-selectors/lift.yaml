# The group is no longer a target.
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: till, namespace: shop}
spec:
  workloadScope: {targetNodeGroups: null}
