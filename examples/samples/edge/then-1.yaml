# A box moves to the station, which now runs two tills, and the harbour closes.
apiVersion: v1
kind: Node
metadata: {name: box-2, labels: {shop: station}}
---
apiVersion: apps.kubeedge.io/v1alpha1
kind: EdgeApplication
metadata: {name: till, namespace: retail}
spec:
  workloadScope:
    targetNodeGroups:
    - name: station
      overriders:
        replicas: 2
        envOverriders:
        - containerName: till
          operator: add
          value:
          - {name: OPEN_LATE, value: "true"}
