# Only the record tells that the label tier is the planner's to remove.
apiVersion: v1
kind: ConfigMap
metadata: {name: db, namespace: shop}
data: {tier: null}
