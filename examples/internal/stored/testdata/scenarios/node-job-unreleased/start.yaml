# The test refuses to take the finalizer off the Job.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  allocatable: {pods: "110"}
  conditions: [{type: Ready, status: "True"}]
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperation
metadata: {name: patch-a}
spec:
  nodeName: node-a
  jobTemplate:
    metadata: {namespace: ops}
    spec:
      template:
        spec:
          restartPolicy: Never
          containers: [{name: work, image: "example.com/reboot:1"}]
