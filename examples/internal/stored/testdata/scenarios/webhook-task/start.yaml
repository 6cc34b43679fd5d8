# Two pods, and a rule that lets one go at a time, once a webhook agrees.
apiVersion: v1
kind: Pod
metadata:
  name: web-0
  namespace: shop
  labels: {kusionstack.io/control: "true", app: web}
spec:
  readinessGates: [{conditionType: pod.kusionstack.io/service-ready}]
  containers: [{name: app, image: "example.com/app:1"}]
---
apiVersion: v1
kind: Pod
metadata:
  name: web-1
  namespace: shop
  labels: {kusionstack.io/control: "true", app: web}
spec:
  readinessGates: [{conditionType: pod.kusionstack.io/service-ready}]
  containers: [{name: app, image: "example.com/app:1"}]
---
apiVersion: apps.kusionstack.io/v1alpha1
kind: PodTransitionRule
metadata: {name: pace-with-a-name-that-is-too-long-for-a-label-or-for-the-key-of-one, namespace: shop}
spec:
  selector: {matchLabels: {app: web}}
  rules:
    - name: one-at-a-time
      availablePolicy: {maxUnavailableValue: 1}
    - name: approval
      webhook:
        failurePolicy: Fail
        clientConfig:
          url: https://approver.example/check
          poll: {url: "https://approver.example/task"}
