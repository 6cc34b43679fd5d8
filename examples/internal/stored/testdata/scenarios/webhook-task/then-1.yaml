# web-1 takes the slot, and enters a task whose poll fails.
apiVersion: v1
kind: Pod
metadata: {name: web-1, namespace: shop, labels: {podopslifecycle.kusionstack.io/to-delete: "true"}}
