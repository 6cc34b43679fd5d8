# Admission lets both through, and an edit has web try again.
apiVersion: apps.kusionstack.io/v1alpha1
kind: CollaSet
metadata: {name: web, namespace: shop}
spec:
  historyLimit: 5
