# The node recovers.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  conditions: [{type: Ready, status: "True"}, {type: KernelDeadlock, status: "False"}]
