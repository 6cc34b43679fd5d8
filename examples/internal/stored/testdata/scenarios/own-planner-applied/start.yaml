apiVersion: v1
kind: ConfigMap
metadata: {name: db, namespace: shop}
data: {team: data, tier: gold}
