apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  template:
    spec: {containers: [{name: app, image: "example.com/web:2"}]}
