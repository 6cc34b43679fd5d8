# One set takes the only place in the partition.
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata: {name: logs, namespace: shop}
spec:
  updateStrategy: {rollingUpdate: {partition: 1}}
  template:
    containers: [{name: shipper, image: "example.com/shipper:2"}]
