# A new image. With --fail-image web:2.0 the rollout stops at the first pod.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata:
  name: web
  namespace: shop
spec:
  template:
    spec:
      containers:
        - name: app
          image: registry.example/shop/web:2.0
