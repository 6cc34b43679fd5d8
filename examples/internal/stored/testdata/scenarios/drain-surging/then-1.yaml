apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperation
metadata: {name: patch}
spec:
  nodeName: node-a
  jobTemplate:
    metadata: {name: patch, namespace: shop}
    spec: {template: {spec: {restartPolicy: Never, containers: [{name: patch, image: "example.com/patch:1"}]}}}
