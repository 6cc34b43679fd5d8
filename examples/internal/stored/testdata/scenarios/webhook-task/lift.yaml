# web-0 must queue behind it.
apiVersion: v1
kind: Pod
metadata: {name: web-0, namespace: shop, labels: {podopslifecycle.kusionstack.io/to-delete: "true"}}
