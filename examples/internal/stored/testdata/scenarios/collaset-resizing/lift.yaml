# The quota is gone, and the node has room.
apiVersion: v1
kind: Node
metadata: {name: node-a}
status:
  allocatable: {cpu: "8"}
