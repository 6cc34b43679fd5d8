# The repair runs, and does not cure the node.
apiVersion: v1
kind: Node
metadata: {name: node-a, labels: {pool: batch}}
status:
  conditions: [{type: Ready, status: "True"}, {type: KernelDeadlock, status: "True"}]
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperationTemplate
metadata: {name: reboot}
spec:
  template:
    spec:
      jobTemplate:
        metadata: {namespace: ops}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: work, image: "example.com/reboot:1"}]
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeRemediationTemplate
metadata: {name: deadlock}
spec:
  nodeSelector: {pool: batch}
  template:
    spec:
      nodeOperationTemplateName: reboot
      rule:
        conditions: [{type: KernelDeadlock, status: "True"}]
