# A running pod as a server returns it. BenchmarkWhatif fills a snapshot with its like.
apiVersion: v1
kind: Pod
metadata:
  annotations:
    checksum/config: 5d1f0c7b9a3e4d2c8b6a1f0e9d8c7b6a5f4e3d2c1b0a99887766554433221100
    prometheus.io/port: "9090"
    prometheus.io/scrape: "true"
  creationTimestamp: "2025-12-31T00:00:00Z"
  resourceVersion: "48151623"
spec:
  containers:
    - name: app
      image: registry.example.com/shop/app:1.4.0
      imagePullPolicy: IfNotPresent
      args: [--port=8080, --config=/etc/app/config.yaml]
      env:
        - {name: MODE, value: production}
        - {name: LOG_LEVEL, value: info}
        - {name: POD_NAME, valueFrom: {fieldRef: {apiVersion: v1, fieldPath: metadata.name}}}
      ports:
        - {name: http, containerPort: 8080, protocol: TCP}
      readinessProbe:
        httpGet: {path: /ready, port: http, scheme: HTTP}
        failureThreshold: 3
        periodSeconds: 10
        successThreshold: 1
        timeoutSeconds: 1
      resources:
        limits: {memory: 512Mi}
        requests: {cpu: 250m, memory: 256Mi}
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
      volumeMounts:
        - {name: config, mountPath: /etc/app}
        - {name: kube-api-access, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
  dnsPolicy: ClusterFirst
  enableServiceLinks: true
  preemptionPolicy: PreemptLowerPriority
  priority: 0
  restartPolicy: Always
  schedulerName: default-scheduler
  securityContext: {runAsNonRoot: true}
  serviceAccount: default
  serviceAccountName: default
  terminationGracePeriodSeconds: 30
  tolerations:
    - {key: node.kubernetes.io/not-ready, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
    - {key: node.kubernetes.io/unreachable, operator: Exists, effect: NoExecute, tolerationSeconds: 300}
  volumes:
    - {name: config, configMap: {name: app, defaultMode: 420}}
    - name: kube-api-access
      projected:
        defaultMode: 420
        sources:
          - serviceAccountToken: {path: token, expirationSeconds: 3607}
          - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
          - downwardAPI: {items: [{path: namespace, fieldRef: {apiVersion: v1, fieldPath: metadata.namespace}}]}
status:
  phase: Running
  qosClass: Burstable
  hostIP: 192.0.2.10
  hostIPs: [{ip: 192.0.2.10}]
  podIP: 198.51.100.7
  podIPs: [{ip: 198.51.100.7}]
  startTime: "2025-12-31T00:00:00Z"
  conditions:
    - {type: PodReadyToStartContainers, status: "True", lastTransitionTime: "2025-12-31T00:00:02Z"}
    - {type: Initialized, status: "True", lastTransitionTime: "2025-12-31T00:00:00Z"}
    - {type: Ready, status: "True", lastTransitionTime: "2025-12-31T00:00:12Z"}
    - {type: ContainersReady, status: "True", lastTransitionTime: "2025-12-31T00:00:12Z"}
    - {type: PodScheduled, status: "True", lastTransitionTime: "2025-12-31T00:00:00Z"}
  containerStatuses:
    - name: app
      image: registry.example.com/shop/app:1.4.0
      imageID: registry.example.com/shop/app@sha256:0f1e2d3c4b5a69788796a5b4c3d2e1f00f1e2d3c4b5a69788796a5b4c3d2e1f0
      containerID: containerd://a0b1c2d3e4f5061728394a5b6c7d8e9fa0b1c2d3e4f5061728394a5b6c7d8e9f
      ready: true
      started: true
      restartCount: 0
      state: {running: {startedAt: "2025-12-31T00:00:02Z"}}
