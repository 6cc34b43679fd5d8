# One of them gets a new sidecar image.
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodDecoration
metadata: {name: logs, namespace: shop}
spec:
  updateStrategy: {rollingUpdate: {partition: 1}}
  template:
    containers: [{name: shipper, image: "example.com/shipper:2"}]
