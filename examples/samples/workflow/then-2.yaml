# A new storefront without the mailer. Its Deployment goes once the rest is healthy.
apiVersion: core.oam.dev/v1beta1
kind: Application
metadata:
  name: store
  namespace: shop
spec:
  components:
    - name: orders
      type: queue-worker
      properties:
        image: registry.example.com/shop/orders:1.0
        queue: orders
    - name: web
      type: web-service
      dependsOn: [orders]
      properties:
        image: registry.example.com/shop/web:1.1
        replicas: 3
        ports:
          - port: 8080
            expose: true
        ready:
          path: /healthz
  workflow: null
