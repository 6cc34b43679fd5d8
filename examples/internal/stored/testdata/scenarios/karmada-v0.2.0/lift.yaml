# A key is removed, which only the record in the member can tell from one that was added there.
apiVersion: v1
kind: ConfigMap
metadata: {name: settings, namespace: shop}
data: {BANNER: null}
