# Work for the remediation planners, which no sample gives them.
apiVersion: v1
kind: Node
metadata: {name: node-a, labels: {pool: batch}}
status:
  conditions:
  - {type: Ready, status: "True"}
  - {type: KernelDeadlock, status: "True"}
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeOperationTemplate
metadata: {name: reboot}
spec:
  template:
    metadata: {labels: {work: reboot}}
    spec:
      jobTemplate:
        metadata: {namespace: ops}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers: [{name: reboot, image: "example.com/reboot:1"}]
---
apiVersion: nodeops.k8s.preferred.jp/v1alpha1
kind: NodeRemediationTemplate
metadata: {name: deadlock}
spec:
  nodeSelector: {pool: batch}
  template:
    metadata: {labels: {cause: deadlock}}
    spec:
      nodeOperationTemplateName: reboot
      rule:
        conditions: [{type: KernelDeadlock, status: "True"}]
