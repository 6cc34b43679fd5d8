# Nothing changes but that the test lets the patch through.
apiVersion: v1
kind: Node
metadata: {name: node-a}
