apiVersion: v1
kind: Namespace
metadata: {name: dboperator}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: dboperator, namespace: dboperator}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: dboperator}
# These are driver.Rules(planner{}); a test keeps them so.
rules:
  - {apiGroups: [""], resources: [configmaps], verbs: [create, get, list, patch, watch]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch]}
  - {apiGroups: [""], resources: [nodes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [persistentvolumeclaims], verbs: [get, list, patch, watch]}
  - {apiGroups: [""], resources: [persistentvolumes], verbs: [get, list, watch]}
  - {apiGroups: [""], resources: [pods], verbs: [delete, get, list, patch, watch]}
  - {apiGroups: [""], resources: [pods/resize], verbs: [patch]}
  - {apiGroups: [""], resources: [services], verbs: [create, get, list, patch, watch]}
  - {apiGroups: [apps], resources: [controllerrevisions], verbs: [delete, get, list, patch, watch]}
  - {apiGroups: [apps], resources: [statefulsets], verbs: [create, delete, get, list, patch, watch]}
  - {apiGroups: [db.example.com], resources: [etcdclusters], verbs: [get, list, watch]}
  - {apiGroups: [db.example.com], resources: [etcdclusters/finalizers], verbs: [update]}
  - {apiGroups: [db.example.com], resources: [etcdclusters/status], verbs: [patch]}
  - {apiGroups: [networking.k8s.io], resources: [networkpolicies], verbs: [create, get, list, patch, watch]}
  - {apiGroups: [policy], resources: [poddisruptionbudgets], verbs: [create, delete, get, list, patch, watch]}
  - {apiGroups: [storage.k8s.io], resources: [storageclasses], verbs: [get, list, watch]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: dboperator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: dboperator}
subjects: [{kind: ServiceAccount, name: dboperator, namespace: dboperator}]
---
apiVersion: rbac.authorization.k8s.io/v1
kind: Role
metadata: {name: leader-election, namespace: dboperator}
rules:
  - {apiGroups: [coordination.k8s.io], resources: [leases], verbs: [create, get, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: RoleBinding
metadata: {name: leader-election, namespace: dboperator}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: leader-election}
subjects: [{kind: ServiceAccount, name: dboperator, namespace: dboperator}]
---
apiVersion: apps/v1
kind: Deployment
metadata: {name: dboperator, namespace: dboperator}
spec:
  selector: {matchLabels: {app: dboperator}}
  template:
    metadata: {labels: {app: dboperator}}
    spec:
      serviceAccountName: dboperator
      containers:
        - {name: operator, image: "dboperator:dev"}
