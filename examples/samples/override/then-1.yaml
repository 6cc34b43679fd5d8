# Three rules: one works, one names a container that is not there and gets a warning,
# and one fails, which leaves ohio as it was.
apiVersion: policy.karmada.io/v1alpha1
kind: OverridePolicy
metadata: {name: tune, namespace: shop}
spec:
  resourceSelectors:
  - {apiVersion: apps/v1, kind: Deployment, name: web}
  overrideRules:
  - overriders:
      imageOverrider:
      - {component: Tag, operator: replace, value: "1.5"}
  - targetCluster:
      clusterNames: [dublin]
    overriders:
      argsOverrider:
      - {containerName: proxy, operator: add, value: [--verbose]}
  - targetCluster:
      clusterNames: [ohio]
    overriders:
      plaintext:
      - {path: /spec/strategy/type, operator: replace, value: Recreate}
