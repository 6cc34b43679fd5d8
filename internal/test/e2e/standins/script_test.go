package standins_test

import (
	"fmt"
	"math/rand/v2"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// script draws edits, good and bad, for the objects that there are.
type script struct {
	random    *rand.Rand
	memory    *plantest.Cluster
	namespace string
	// other is the kind that this sequence edits beside its StatefulSet.
	other func() edit
	// setTemplate is the pod template of each StatefulSet that is created, so that one can adopt the pods of the last.
	setTemplate string
}

func newScript(random *rand.Rand, memory *plantest.Cluster, namespace string) *script {
	s := &script{random: random, memory: memory, namespace: namespace}
	s.other = oneOf(s, s.deployment, s.deployment, s.job, s.job, s.service, s.selector)
	s.setTemplate = s.template("db")
	return s
}

func oneOf[T any](s *script, choices ...T) T { return choices[s.random.IntN(len(choices))] }

// pick fills in a text: of each <a|b|c> it keeps one choice.
func (s *script) pick(text string) string {
	for {
		end := strings.Index(text, ">")
		if end < 0 {
			return strings.Join(strings.Fields(text), " ")
		}
		start := strings.LastIndex(text[:end], "<")
		text = text[:start] + oneOf(s, strings.Split(text[start+1:end], "|")...) + text[end+1:]
	}
}

func (s *script) next() edit {
	e := oneOf(s, s.set, s.set, s.set, s.set, s.pod, s.pod, s.resize, s.claim, s.other, s.other)()
	e.typed = s.random.IntN(2) == 0
	return e
}

func (s *script) create(kind plan.KindInfo, name, text string) edit {
	return edit{verb: plan.Create, kind: kind, name: name, text: s.pick(text)}
}

func (s *script) patch(kind plan.KindInfo, name string, texts ...string) edit {
	return edit{verb: plan.Patch, kind: kind, name: name, text: s.pick(oneOf(s, texts...))}
}

func (s *script) scale(kind plan.KindInfo, name, replicas string) edit {
	e := s.patch(kind, name, "spec: {replicas: "+replicas+"}")
	e.subresource = "scale"
	return e
}

// template names a node, so that pods have a grace period and hold their claims.
func (s *script) template(app string) string {
	return s.pick(`{metadata: {labels: {app: ` + app + `}}, spec: {nodeName: node-a,
		<|volumes: [{name: scratch}, {name: conf, configMap: {name: conf}}, {name: data, secret: {secretName: key}}],
		|serviceAccountName: robot, volumes: [{name: token, projected: {sources: [{serviceAccountToken: {path: token}}]}}, {name: host, hostPath: {path: /srv}}],>
		<||initContainers: [{name: first, image: "example.com/first", <|restartPolicy: Always,> resources: {requests: {cpu: 10m}}}],>
		containers: [{name: app, image: "example.com/app:1",
			<|ports: [{containerPort: 80}],> <|readinessProbe: {<httpGet|tcpSocket|grpc>: {port: 80}},>
			<|env: [{name: POD, valueFrom: {fieldRef: {fieldPath: metadata.name}}}],>
			<|resizePolicy: [{resourceName: memory, restartPolicy: RestartContainer}],>
			resources: {<|requests: {cpu: 100m, memory: 1Gi}|limits: {cpu: 200m, memory: 1Gi}|requests: {cpu: 100m}, limits: {cpu: 300m, memory: 2Gi}>}}]}}`)
}

const (
	claimTemplate = `{metadata: {name: data, <|labels: {tier: disk}>}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 2Gi}},
		<|storageClassName: <growing|fixed|absent>>}}`
	logsTemplate = `{metadata: {name: logs}, spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}}`
	retention    = `persistentVolumeClaimRetentionPolicy: {whenDeleted: <Retain|Delete>, whenScaled: <Retain|Delete>}`
	anyTag       = "<1|2|3|latest|" + failImage + ">"
)

func image(tag string) string {
	return `spec: {template: {spec: {containers: [{name: app, image: "example.com/app:` + tag + `"}]}}}`
}

func (s *script) set() edit {
	kind := kube.StatefulSetKind.KindInfo
	if plantest.Get(s.memory, kube.StatefulSetKind, s.namespace, "db") == nil {
		return s.create(kind, "db", `spec: {serviceName: db, selector: {matchLabels: {app: db}}, template: `+s.setTemplate+`,
			<|replicas: 2,|replicas: 3,|replicas: 3,|replicas: 4,> <|podManagementPolicy: Parallel,> <|`+retention+`,> <|||||minReadySeconds: 1,>
			<||updateStrategy: {type: OnDelete},|updateStrategy: {type: RollingUpdate},|updateStrategy: {rollingUpdate: {partition: 1}},>
			volumeClaimTemplates: [<|`+claimTemplate+`|`+claimTemplate+`|`+claimTemplate+`, `+logsTemplate+`>]}`)
	}
	switch s.random.IntN(12) {
	case 0:
		return edit{verb: plan.Delete, kind: kind, name: "db", propagation: oneOf(s,
			metav1.DeletePropagationOrphan, metav1.DeletePropagationOrphan, metav1.DeletePropagationBackground, metav1.DeletePropagationForeground)}
	case 1, 2:
		return s.scale(kind, "db", "<-1|0|1|2|3|4|5>")
	case 3, 4, 5, 6:
		return s.patch(kind, "db", image(anyTag))
	case 7:
		return s.patch(kind, "db",
			`spec: {volumeClaimTemplates: [`+strings.Replace(claimTemplate, "2Gi", "<2Gi|2048Mi|3Gi>", 1)+`]}`,
			`spec: {<serviceName: other|podManagementPolicy: <Parallel|OrderedReady>|selector: {matchLabels: {tier: db}}>}`,
			`spec: {<replicas: -1|template: {metadata: {labels: {app: typo}}}|updateStrategy: {type: <Ondelete|OnDelete>}>}`,
		)
	}
	return s.patch(kind, "db",
		`spec: {replicas: <0|1|2|3|4|null>}`,
		`spec: {updateStrategy: {type: OnDelete, rollingUpdate: null}}`,
		`spec: {updateStrategy: {type: RollingUpdate, rollingUpdate: {partition: <0|0|1|2|9|-1>, <||maxUnavailable: 2>}}}`,
		`spec: {`+retention+`}`,
		`spec: {<revisionHistoryLimit: <0|1>|ordinals: {start: <0|1|2>}>}`,
		`spec: {template: <{metadata: {annotations: {note: <a|b>}}}|{spec: {dnsPolicy: null, restartPolicy: Always}}>}`,
	)
}

// existing returns the name of a random object of a kind, or "".
func existing[T plan.Object](s *script, kind plan.Kind[T]) string {
	objects := plantest.List(s.memory, kind, plan.Query{})
	if len(objects) == 0 {
		return ""
	}
	return oneOf(s, objects...).GetName()
}

// lostPodIsARace reports whether a new pod's template depends on how fresh the controller's own status is.
func (s *script) lostPodIsARace() bool {
	set := plantest.Get(s.memory, kube.StatefulSetKind, s.namespace, "db")
	return set != nil && set.Status.CurrentRevision != set.Status.UpdateRevision &&
		set.Spec.UpdateStrategy == appsv1.StatefulSetUpdateStrategy{Type: appsv1.RollingUpdateStatefulSetStrategyType}
}

func (s *script) pod() edit {
	kind, name := kube.PodKind.KindInfo, existing(s, kube.PodKind)
	if name == "" || s.lostPodIsARace() {
		return s.set()
	}
	pod := plantest.Get(s.memory, kube.PodKind, s.namespace, name)
	switch draw := s.random.IntN(10); {
	case len(pod.Finalizers) > 0 && pod.DeletionTimestamp != nil:
		return s.patch(kind, name, `metadata: {finalizers: null}`)
	case draw < 4:
		return edit{verb: oneOf(s, plan.Delete, plan.Delete, plan.Evict), kind: kind, name: name}
	case draw == 4:
		// A kubelet never reports an ended pod as Ready.
		return edit{verb: plan.Status, kind: kind, name: name, text: s.pick(`status: {phase: <Failed|Succeeded>, conditions: [{type: Ready, status: "False"}]}`)}
	}
	return s.patch(kind, name,
		`metadata: {labels: {app: <db|other>}}`,
		`metadata: {labels: {<`+appsv1.StatefulSetPodNameLabel+`: null|`+appsv1.StatefulSetRevisionLabel+`: other>}}`,
		`metadata: {finalizers: [example.com/hold]}`,
		`spec: {containers: [{name: app, <image: "example.com/app:<2|broken>"|resources: {requests: {cpu: 150m}}>}]}`,
	)
}

func (s *script) resize() edit {
	name := existing(s, kube.PodKind)
	if name == "" {
		return s.set()
	}
	texts := []string{
		`spec: {containers: [{name: app, resources: {requests: {<cpu: <50m|200m|400m>|memory: <512Mi|1Gi>>}}}]}`,
		`spec: {containers: [{name: app, <|image: dropped,> resources: {requests: {cpu: 250m, memory: 2Gi}, limits: {cpu: <250m|500m>, memory: 2Gi}}}]}`,
		`spec: {containers: [{name: app, resources: {<requests|limits>: {<cpu: null|memory: null|ephemeral-storage: 1Gi>}}}]}`,
		`spec: {containers: [{name: app, resizePolicy: [{resourceName: cpu, restartPolicy: RestartContainer}]}]}`,
	}
	if len(plantest.Get(s.memory, kube.PodKind, s.namespace, name).Spec.InitContainers) > 0 {
		texts = append(texts, `spec: {initContainers: [{name: first, resources: {requests: {cpu: 20m}}}]}`)
	}
	e := s.patch(kube.PodKind.KindInfo, name, texts...)
	e.subresource = "resize"
	return e
}

func (s *script) claim() edit {
	kind, name := kube.PersistentVolumeClaimKind.KindInfo, existing(s, kube.PersistentVolumeClaimKind)
	switch {
	case name == "":
		return s.set()
	case s.random.IntN(5) == 0:
		return edit{verb: plan.Delete, kind: kind, name: name}
	}
	const size = `spec: {resources: {requests: {storage: <1Gi|3Gi|4Gi|5Gi>}}}`
	return s.patch(kind, name, size, size, `spec: {<accessModes: [ReadWriteMany]|storageClassName: growing|volumeName: other|volumeMode: <Block|null>>}`)
}

// deployment breaks no image that has run, since Kubernetes would keep the old pods.
func (s *script) deployment() edit {
	kind, live := kube.DeploymentKind.KindInfo, plantest.Get(s.memory, kube.DeploymentKind, s.namespace, "web")
	switch {
	case live == nil:
		template := s.template("web")
		broken := strings.Replace(template, "app:1", "app:"+failImage, 1)
		return s.create(kind, "web", `spec: {selector: {matchLabels: {app: web}}, <|replicas: 2,> <|strategy: {type: Recreate},>
			template: <`+template+`|`+broken+`, progressDeadlineSeconds: <2|3600>>}`)
	case s.random.IntN(4) == 0:
		return s.patch(kind, "web", `spec: {<selector: {matchLabels: {tier: web}}|template: {metadata: {labels: {app: typo}}}|replicas: -1>}`)
	case live.Status.UnavailableReplicas > 0:
		return oneOf(s, s.scale(kind, "web", "<1|2|4>"), s.patch(kind, "web", image("1")))
	case live.Spec.Paused:
		return s.patch(kind, "web", `spec: {<paused: false|replicas: 2>}`)
	}
	return oneOf(s, s.scale(kind, "web", "<0|1|3>"), s.patch(kind, "web", `spec: {paused: true}`, image("<1|2|3>")))
}

func (s *script) job() edit {
	kind := kube.JobKind.KindInfo
	if plantest.Get(s.memory, kube.JobKind, s.namespace, "once") == nil {
		return s.create(kind, "once", `spec: {<|suspend: true,> <|completions: 2,|completionMode: Indexed, completions: 2, parallelism: 2,>
			template: {spec: {nodeName: node-a, restartPolicy: Never, containers: [{name: app, image: "example.com/app:1"}]}}}`)
	}
	return s.patch(kind, "once", image(anyTag),
		`spec: {template: <{metadata: {labels: {tier: batch}}}|{spec: {nodeSelector: {pool: a}}}|{spec: {dnsPolicy: null}}>}`,
		`spec: {<completions: 3|completions: 3, parallelism: 3|parallelism: 1|completionMode: <Indexed|NonIndexed>>}`,
		`spec: {<suspend: false|backoffLimit: 1|managedBy: example.com/other|selector: {matchLabels: {tier: batch}}>}`,
	)
}

func (s *script) service() edit {
	kind := kube.ServiceKind.KindInfo
	if plantest.Get(s.memory, kube.ServiceKind, s.namespace, "db") == nil {
		return s.create(kind, "db", `spec: {selector: {app: db}, ports: [{name: a, port: 80}], <|clusterIP: None>}`)
	}
	return s.patch(kind, "db",
		`spec: {clusterIP: <None|null>}`,
		`spec: {<ports: [{name: b, port: 81}]|selector: {tier: db}|sessionAffinity: <null|None|ClientIP>>}`,
		`spec: {<type: ExternalName, externalName: db.example.com|type: ClusterIP, externalName: null>}`,
	)
}

// selector edits the workloads that have no stand-in here to compare.
func (s *script) selector() edit {
	kind := oneOf(s, kube.ReplicaSetKind.KindInfo, kube.DaemonSetKind.KindInfo)
	if len(plantest.List(s.memory, plan.Unstructured(kind.GVK), plan.Query{})) > 0 {
		return s.patch(kind, "idle", image(anyTag), `spec: {<selector: {matchLabels: {tier: idle}}|template: {metadata: {labels: {<app|tier>: typo}}}>}`)
	}
	var replicas string
	if kind.GVK == kube.ReplicaSetKind.GVK {
		replicas = "replicas: 0"
	}
	return s.create(kind, "idle", fmt.Sprintf(`spec: {selector: {matchLabels: {app: idle}}, template: %s, %s}`, s.template("idle"), replicas))
}
