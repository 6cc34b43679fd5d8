apiVersion: cluster.karmada.io/v1alpha1
kind: Cluster
metadata: {name: east}
status:
  conditions: [{type: Ready, status: "False"}]
---
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {namespace: shop, name: tag}
spec:
  resourceSelectors: [{apiVersion: apps/v1, kind: Deployment, name: web}, {apiVersion: apps/v1, kind: Deployment, name: api}]
  overrideRules:
    - overriders:
        imageOverrider: [{component: Tag, operator: replace, value: broken}]
