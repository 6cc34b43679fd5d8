# The other gets a place too.
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata: {name: logs, namespace: shop}
spec:
  updateStrategy: {rollingUpdate: {partition: 2}}
