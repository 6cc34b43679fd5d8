package nodeops_test

import (
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

const (
	zone = corev1.LabelTopologyZone
	host = corev1.LabelHostname
)

type objects = []plan.Object

// zoned returns nodes of 4 CPUs. Those whose names begin with the same letter share the zone of that name.
func zoned(names string, more ...plan.Object) (list objects) {
	for name := range strings.FieldsSeq(names) {
		list = append(list, nt.Node(name, nt.CPUs("4"), nt.InZone(name[:1])))
	}
	return append(list, more...)
}

// replicas returns a pod of the app on each of the nodes.
func replicas(app, nodes string, changes ...func(*corev1.Pod)) (list objects) {
	for i, node := range strings.Fields(nodes) {
		list = append(list, nt.Pod(fmt.Sprint(app, "-", i), node, changes...))
	}
	return list
}

func volume(name string, changes ...func(*corev1.PersistentVolume)) objects {
	claim, volume := nt.Volume(name, changes...)
	return objects{claim, volume}
}

func snapshotOf(lists ...objects) (s nodeops.Snapshot) {
	for _, obj := range slices.Concat(lists...) {
		switch obj := obj.(type) {
		case *corev1.Node:
			s.Nodes = append(s.Nodes, obj)
		case *corev1.Pod:
			s.Pods = append(s.Pods, obj)
		case *policyv1.PodDisruptionBudget:
			s.PodBudgets = append(s.PodBudgets, obj)
		case *api.NodeDisruptionBudget:
			s.NodeBudgets = append(s.NodeBudgets, obj)
		case *corev1.PersistentVolumeClaim:
			s.Claims = append(s.Claims, obj)
		case *corev1.PersistentVolume:
			s.Volumes = append(s.Volumes, obj)
		case *storagev1.CSINode:
			s.CSINodes = append(s.CSINodes, obj)
		default:
			s.Owners = append(s.Owners, obj)
		}
	}
	return s
}

// told is the answer, and then each finding's pod, reason, constraint and fix.
// Most cases have no need of their pods' controllers, and leave them out.
func told(v nodeops.Assessment) []string {
	lines := []string{string(v.Answer)}
	for _, f := range slices.Concat(v.Obstacles, v.Unknowns, v.Warnings) {
		if f.Reason == nodeops.ReasonControllerNotFound {
			continue
		}
		lines = append(lines, strings.TrimSuffix(fmt.Sprintf("%s %s (%s): %s", f.Ref.Name, f.Reason, f.Constraint, f.Fix), ": "))
	}
	return lines
}

func honoringTaints(c *corev1.TopologySpreadConstraint) {
	c.NodeTaintsPolicy = ptr.To(corev1.NodeInclusionPolicyHonor)
}

func inZone(name string) func(*corev1.Pod) {
	return func(p *corev1.Pod) { p.Spec.NodeSelector = map[string]string{zone: name} }
}

// resizing makes a pod ask for more CPU than the 1 that it has, which the kubelet holds back for this reason.
func resizing(cpu, reason string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		nt.Requesting("1")(p)
		p.Status.ContainerStatuses = []corev1.ContainerStatus{{Name: "app", Resources: p.Spec.Containers[0].Resources.DeepCopy()}}
		p.Status.Conditions = append(p.Status.Conditions, corev1.PodCondition{Type: corev1.PodResizePending, Status: corev1.ConditionTrue, Reason: reason})
		nt.Requesting(cpu)(p)
	}
}

// templated returns the ReplicaSet of an app whose template has these changes.
func templated(app string, changes ...func(*corev1.Pod)) objects {
	set := nt.ReplicaSet(app, 1)
	set.Spec.Template.Spec = nt.Pod(app, "", changes...).Spec
	return objects{set}
}

func TestForecastOfOneNode(t *testing.T) {
	const anotherA = "add 1 node like a (pool=work, zone a)"
	const anotherB = "add 1 node like b (pool=work, zone b)"
	const outOfService = "once the node is off, give it the taint node.kubernetes.io/out-of-service"
	type constraint = corev1.TopologySpreadConstraint
	unhealthy := func(b *policyv1.PodDisruptionBudget) { b.Status.CurrentHealthy, b.Status.DisruptionsAllowed = 1, 0 }
	revision := func(hash string) func(*corev1.Pod) {
		return func(p *corev1.Pod) { p.Labels["hash"] = hash }
	}
	mode := func(mode corev1.PersistentVolumeAccessMode) func(*corev1.PersistentVolume) {
		return func(v *corev1.PersistentVolume) { v.Spec.AccessModes[0] = mode }
	}
	stateful := nt.OwnedBy("StatefulSet", "db")
	tests := map[string]struct {
		in   []objects
		want []string
	}{
		"a drained zone still counts for a spread": {
			in: []objects{zoned("a b"), replicas("web", "a b", nt.Spread(zone))},
			want: []string{"No", "web-0 NoRoomForReplacement (topology spread): " + anotherA +
				"; or set nodeTaintsPolicy to Honor in its spread over " + zone},
		},
		"unless it honours taints": {in: []objects{zoned("a b"), replicas("web", "a b", nt.Spread(zone, honoringTaints))}, want: []string{"Yes"}},
		"which no controller adds to a node that has never had a heartbeat": {
			in:   []objects{zoned("b", nt.Node("a", nt.InZone("a"), nt.Condition(corev1.NodeReady, corev1.ConditionTrue))), replicas("web", "a b", nt.Spread(zone, honoringTaints))},
			want: []string{"No", "web-0 NoRoomForReplacement (topology spread): " + anotherA + "; or raise maxSkew to 2 in its spread over " + zone},
		},
		"another node in the zone keeps the spread": {in: []objects{zoned("a a2 b"), replicas("web", "a a b b", nt.Spread(zone))}, want: []string{"Yes"}},
		"minDomains": {
			in:   []objects{zoned("a b"), replicas("web", "a b", nt.Spread(zone, honoringTaints, func(c *constraint) { c.MinDomains = ptr.To[int32](2) }))},
			want: []string{"No", "web-0 NoRoomForReplacement (topology spread): " + anotherA + "; or lower minDomains to 1 in its spread over " + zone},
		},
		"matchLabelKeys leaves out another revision": {
			in: []objects{zoned("a b", nt.Pod("web-old", "b", revision("1")),
				nt.Pod("web-new", "a", revision("2"), nt.Spread(zone, func(c *constraint) { c.MatchLabelKeys = []string{"hash"} })))},
			want: []string{"Yes"},
		},
		"nodes that the pod does not select do not count": {
			in: []objects{zoned("a a2 b"), replicas("web", "a a2", inZone("a"), nt.Spread(host, honoringTaints))}, want: []string{"Yes"},
		},
		"unless the spread ignores node affinity": {
			in: []objects{zoned("a a2 b"), replicas("web", "a a2", inZone("a"),
				nt.Spread(host, honoringTaints, func(c *constraint) { c.NodeAffinityPolicy = ptr.To(corev1.NodeInclusionPolicyIgnore) }))},
			want: []string{"No", "web-0 NoRoomForReplacement (topology spread): " + anotherA + "; or raise maxSkew to 2 in its spread over " + host},
		},
		"anti-affinity": {
			in: []objects{zoned("a b"), replicas("web", "a b", nt.Avoiding("web", host))},
			want: []string{"No", "web-0 NoRoomForReplacement (pod anti-affinity): " + anotherB +
				`; or make the anti-affinity to pods "app=web" over ` + host + " preferred instead of required"},
		},
		"a pod follows the one that it must be beside": {
			in: []objects{zoned("a b c", nt.Pod("cache", "a"), nt.Pod("web", "a", nt.Joining("cache", host)))}, want: []string{"Yes"},
		},
		"which may leave it no room": {
			in:   []objects{zoned("a b", nt.Pod("cache", "a", nt.Requesting("3")), nt.Pod("there", "b", nt.Requesting("1")), nt.Pod("web", "a", nt.Requesting("1"), nt.Joining("cache", host)))},
			want: []string{"No", "web NoRoomForReplacement (insufficient cpu): free 1 cpu on node b"},
		},
		"the first of pods that join each other goes anywhere": {in: []objects{zoned("a b c"), replicas("web", "a a", nt.Joining("web", host))}, want: []string{"Yes"}},

		"a zonal volume": {
			in:   []objects{zoned("a b", nt.Pod("db", "a", nt.Mounting("data"))), volume("data", nt.Reaching(zone, "a"))},
			want: []string{"No", "db NoRoomForReplacement (volume's node affinity or zone): " + anotherA + "; or move its data to a volume that node b can reach"},
		},
		"a volume's zone label may list several": {
			in: []objects{zoned("a b c", nt.Pod("db", "a", nt.Mounting("data"), nt.Requesting("1")), nt.Pod("full", "c", nt.Requesting("4"))),
				volume("data", func(v *corev1.PersistentVolume) {
					v.Labels = map[string]string{corev1.LabelFailureDomainBetaZone: "a__c"}
				})},
			want: []string{"No", "db NoRoomForReplacement (insufficient cpu): add 1 node like c (pool=work, zone c); or free 1 cpu on node c"},
		},
		"a local volume waits for its node": {
			in:   []objects{zoned("a a2", nt.Pod("db", "a", nt.Mounting("data"))), volume("data", nt.Reaching(host, "a"))},
			want: []string{"No", "db WaitsForNode (volume's node affinity or zone): accept that it waits; or move its data to a volume that node a2 can reach"},
		},
		"an attach limit": {
			in: []objects{zoned("a b", nt.CSINode("b", 1), nt.Pod("db", "a", nt.Mounting("one")), nt.Pod("log", "b", nt.Mounting("two"))), volume("one"), volume("two")},
			want: []string{"No", "db NoRoomForReplacement (insufficient volume attachments of disk.example.com): " + anotherB +
				"; or free 1 volume attachments of disk.example.com on node b"},
		},
		"a volume that is attached already takes no more": {
			in:   []objects{zoned("a b", nt.CSINode("b", 1)), replicas("web", "a b", nt.Mounting("shared")), volume("shared", mode(corev1.ReadWriteMany))},
			want: []string{"Yes"},
		},
		"a ReadWriteOncePod claim moves with its pod": {
			in: []objects{zoned("a b", nt.Pod("db", "a", nt.Mounting("data"))), volume("data", mode(corev1.ReadWriteOncePod))}, want: []string{"Yes"},
		},
		"unless another pod may take it first": {
			in: []objects{zoned("a b", nt.Pod("db", "a", nt.Mounting("data")), nt.Pod("backup", "", nt.Mounting("data"), nt.InPhase(corev1.PodPending))),
				volume("data", mode(corev1.ReadWriteOncePod))},
			want: []string{"Unknown", "db DependsOnScheduler (ReadWriteOncePod claim in use): stop pod backup, which mounts the same claim"},
		},

		"an infeasible resize takes no room": {
			in: []objects{zoned("a b", nt.Pod("web", "a", nt.Requesting("2")), nt.Pod("big", "b", resizing("8", corev1.PodReasonInfeasible)))}, want: []string{"Yes"},
		},
		"a deferred one does": {
			in:   []objects{zoned("a b", nt.Pod("web", "a", nt.Requesting("2")), nt.Pod("big", "b", resizing("3", corev1.PodReasonDeferred)))},
			want: []string{"No", "web NoRoomForReplacement (insufficient cpu): " + anotherB + "; or free 1 cpu on node b"},
		},
		"a resized pod comes back at its template's size": {
			in: []objects{zoned("a b", nt.Pod("web", "a", resizing("8", corev1.PodReasonDeferred))), templated("web", nt.Requesting("1"))}, want: []string{"Yes"},
		},
		"even if that is larger": {
			in:   []objects{zoned("a b", nt.Pod("web", "a", nt.Requesting("1")), nt.Pod("there", "b", nt.Requesting("2"))), templated("web", nt.Requesting("3"))},
			want: []string{"No", "web NoRoomForReplacement (insufficient cpu): " + anotherB + "; or free 1 cpu on node b"},
		},
		"an edited template counts": {
			in: []objects{zoned("a b"), replicas("web", "a b", nt.Spread(zone)), templated("web", nt.Spread(zone, honoringTaints))}, want: []string{"Yes"},
		},
		"a limit is the default of its request": {
			in: []objects{zoned("a b", nt.Pod("web", "a", nt.Requesting("2")), nt.Pod("big", "b", nt.Requesting("3"), func(p *corev1.Pod) {
				r := &p.Spec.Containers[0].Resources
				r.Limits, r.Requests = r.Requests, nil
			}))},
			want: []string{"No", "web NoRoomForReplacement (insufficient cpu): " + anotherB + "; or free 1 cpu on node b"},
		},
		"a terminating pod frees its room": {
			in: []objects{zoned("a b", nt.Pod("web", "a", nt.Requesting("4")), nt.Pod("old", "b", nt.Requesting("4"), nt.Terminating(0)))}, want: []string{"Yes"},
		},
		"a pod of lower priority makes way": {
			in:   []objects{zoned("a b", nt.Pod("web", "a", nt.Requesting("3")), nt.Pod("balloon", "b", nt.Requesting("3"), nt.Priority(-1)))},
			want: []string{"Yes", "balloon Preempted (priority)"},
		},
		"but not for a pod that never preempts": {
			in: []objects{zoned("a b", nt.Pod("balloon", "b", nt.Requesting("3"), nt.Priority(-1)),
				nt.Pod("web", "a", nt.Requesting("3"), func(p *corev1.Pod) { p.Spec.PreemptionPolicy = ptr.To(corev1.PreemptNever) }))},
			want: []string{"No", "web NoRoomForReplacement (insufficient cpu): " + anotherB + "; or free 2 cpu on node b"},
		},
		"a fit that depends on the scheduler's pick": {
			in: []objects{zoned("a b c", nt.Pod("big", "a", nt.Requesting("3")), nt.Pod("small", "a", nt.Requesting("1")),
				nt.Pod("one", "b", nt.Requesting("1")), nt.Pod("three", "c", nt.Requesting("3")))},
			want: []string{"Unknown", "big DependsOnScheduler (insufficient cpu): " + anotherB + "; or free 1 cpu on node b"},
		},

		"a replacement with no node keeps its budget at zero": {
			in: []objects{zoned("a b", nt.Pod("full", "b", nt.Requesting("4")), nt.Budget("web", 2, 1)), replicas("web", "a a", nt.Requesting("3"))},
			want: []string{"No",
				"web-0 NoRoomForReplacement (insufficient cpu): add 2 nodes like b (pool=work, zone b); or free 3 cpu on node b",
				"web-1 BudgetExhausted (PodDisruptionBudget shop/web): add 2 nodes like b (pool=work, zone b); or free 3 cpu on node b"},
		},
		"so does a crash loop": {
			in:   []objects{zoned("a b", nt.Pod("web-0", "a"), nt.Pod("web-1", "b", nt.Unready), nt.Budget("web", 2, 1, unhealthy))},
			want: []string{"No", "web-0 BudgetExhausted (PodDisruptionBudget shop/web): make web-1 Ready; or loosen the budget so that it needs 0"},
		},
		"and a Pending pod": {
			in:   []objects{zoned("a b", nt.Pod("web-0", "a"), nt.Pod("web-1", "", nt.Requesting("5"), nt.InPhase(corev1.PodPending)), nt.Budget("web", 2, 1, unhealthy))},
			want: []string{"No", "web-0 BudgetExhausted (PodDisruptionBudget shop/web): free 1 cpu on node b"},
		},
		"a Pending pod that has room may be about to start": {
			in:   []objects{zoned("a b", nt.Pod("web-0", "a"), nt.Pod("web-1", "", nt.InPhase(corev1.PodPending)), nt.Budget("web", 2, 1, unhealthy))},
			want: []string{"Unknown", "web-0 BudgetExhausted (PodDisruptionBudget shop/web): make web-1 Ready; or loosen the budget so that it needs 0"},
		},
		"a pod that is added by hand does start": {
			in: []objects{zoned("a b", nt.Pod("web-0", "a"), nt.Pod("web-1", "", nt.InPhase("")), nt.Budget("web", 2, 1, unhealthy))}, want: []string{"Yes"},
		},
		"a budget with an owner may be lifted": {
			in: []objects{zoned("a b", nt.Pod("db", "a"), nt.Budget("db", 1, 0, func(b *policyv1.PodDisruptionBudget) {
				b.OwnerReferences = []metav1.OwnerReference{{Kind: "Cluster", Name: "db"}}
			}))},
			want: []string{"Unknown", "db BudgetNeverAllows (PodDisruptionBudget shop/db): wait for its owner, Cluster db, to lift it"},
		},

		"a template's nodeName": {
			in:   []objects{zoned("a b", nt.Pod("web", "a")), templated("web", func(p *corev1.Pod) { p.Spec.NodeName = "a" })},
			want: []string{"No", "web Pinned (nodeName): remove nodeName from the template of ReplicaSet shop/web"},
		},
		"a pod with no controller does not run again, which its annotation can accept": {
			in:   []objects{zoned("a b", nt.Pod("bare", "a", nt.Unmanaged), nt.Pod("spare", "a", nt.Unmanaged, nt.Annotated("cluster-autoscaler.kubernetes.io/safe-to-evict", "true")))},
			want: []string{"No", `bare Unmanaged (no controller): delete it yourself, or annotate it cluster-autoscaler.kubernetes.io/safe-to-evict="true"`},
		},
		"a Job with no retry left": {
			in: []objects{zoned("a b", nt.Pod("once", "a", nt.OwnedBy("Job", "once")),
				&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Namespace: nt.Namespace, Name: "once", UID: "Job-once"}, Spec: batchv1.JobSpec{BackoffLimit: ptr.To[int32](0)}})},
			want: []string{"No", "once NotRecreated (backoffLimit): wait until the Job has ended"},
		},
		"an ordered StatefulSet stops at a pod that is not Ready": {
			in:   []objects{zoned("a b", nt.StatefulSet("db", 2), nt.Pod("db-9", "b", stateful, nt.Unready), nt.Pod("db-10", "a", stateful))},
			want: []string{"No", "db-10 NotRecreated (podManagementPolicy): make pod db-9 Ready first"},
		},
		"on an unreachable node no pod ends": {
			in:   []objects{zoned("b", nt.Node("a", nt.Condition(corev1.NodeReady, corev1.ConditionUnknown)), nt.StatefulSet("db", 1), nt.Pod("db-0", "a", stateful), nt.Pod("web", "a"))},
			want: []string{"No", "db-0 NotRecreated (unreachable node): " + outOfService, "web StuckTerminating (unreachable node): " + outOfService},
		},
		"a parallel StatefulSet waits for no other pod": {
			in: []objects{zoned("a b", nt.Pod("db-0", "b", stateful, nt.Unready), nt.Pod("db-1", "a", stateful),
				nt.With(nt.StatefulSet("db", 2), func(s *appsv1.StatefulSet) { s.Spec.PodManagementPolicy = appsv1.ParallelPodManagement }))},
			want: []string{"Yes"},
		},
		"what is not judged is named": {
			in: []objects{zoned("a", nt.Node("b", func(n *corev1.Node) {
				n.Annotations = map[string]string{"csi.volume.kubernetes.io/nodeid": `{"` + nt.Driver + `": "b"}`}
			}),
				nt.Pod("batch", "a", nt.Requesting("4"), inZone("c"), func(p *corev1.Pod) { p.Spec.SchedulerName = "volcano" }),
				nt.Pod("db", "a", nt.Mounting("absent")), nt.Pod("ending", "a", nt.Terminating(0, "example.com/hold")),
				nt.Pod("gpu", "a", func(p *corev1.Pod) { p.Spec.ResourceClaims = []corev1.PodResourceClaim{{Name: "gpu"}} }),
				nt.Pod("half", "a", nt.Mounting("half")), nt.Pod("one", "a", nt.Mounting("data")), nt.Pod("other", "b", nt.Mounting("data")),
				nt.Pod("tolerant", "a", func(p *corev1.Pod) { p.Spec.Tolerations = []corev1.Toleration{{Operator: corev1.TolerationOpExists}} })),
				volume("data"), volume("half")[:1]},
			want: []string{"Unknown", "batch NotJudged (the scheduler volcano)", "db NotJudged (a PersistentVolumeClaim that the snapshot lacks)",
				"ending Terminating (finalizers)", "gpu NotJudged (resource claims)", "half NotJudged (a PersistentVolume that the snapshot lacks)",
				"one NotJudged (a ReadWriteOnce volume that several pods mount)", "one NotJudged (attach limits, as the snapshot lacks a CSINode)",
				"tolerant Returned (tolerations): narrow its tolerations"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: snapshotOf(tc.in...), Nodes: []string{"a"}})
			require.NoError(t, err)
			assert.Equal(t, tc.want, told(got.InWaves))
			assert.Equal(t, got.InWaves, got.AtOnce)
			assert.Equal(t, tc.want[0] == "Yes", got.Drainable())
		})
	}
}

func TestForecastOfSeveralNodes(t *testing.T) {
	tests := map[string]struct {
		in              []objects
		drain           string
		waves           []string
		inWaves, atOnce nodeops.Verdict
		more            string
	}{
		"room for all": {
			in: []objects{zoned("a a2 b"), replicas("web", "a a2")}, drain: "a a2",
			waves: []string{"a a2: web-0 a>b web-1 a2>b"}, inWaves: nodeops.Yes, atOnce: nodeops.Yes,
		},
		"a zone cannot be emptied, but its nodes can go in turn": {
			in: []objects{zoned("a a2 b"), replicas("web", "a a2", inZone("a"), nt.Requesting("1"))}, drain: "a a2",
			waves: []string{"a: web-0 a>a2", "a2: web-0 a2>a web-1 a2>a"}, inWaves: nodeops.Yes, atOnce: nodeops.No, more: "[1 node like a (pool=work, zone a)]",
		},
		"a node that is cordoned already comes back too": {
			in: []objects{zoned("a2", nt.Node("a", nt.Tainted(api.OperatingTaintKey), func(n *corev1.Node) { n.Spec.Unschedulable = true })), replicas("web", "a")}, drain: "a a2",
			waves: []string{"a: web-0 a>a2", "a2: web-0 a2>a"}, inWaves: nodeops.Yes, atOnce: nodeops.No, more: "[1 node like a (pool=work)]",
		},
		"a node waits until another has come back empty": {
			in: []objects{zoned("a b c", nt.Pod("big", "a", nt.Requesting("4")), nt.Pod("one", "b", nt.Requesting("1")), nt.Pod("two", "c", nt.Requesting("2")))}, drain: "a b",
			waves: []string{"b: one b>c", "a: big a>b"}, inWaves: nodeops.Yes, atOnce: nodeops.No, more: "[1 node like c (pool=work, zone c)]",
		},
		"a local volume splits no wave": {
			in: []objects{zoned("a a2 b", nt.Pod("db", "a", nt.Mounting("data"))), volume("data", nt.Reaching(host, "a"))}, drain: "a a2",
			waves: []string{"a a2: db a>"}, inWaves: nodeops.No, atOnce: nodeops.No,
		},
		"a node budget holds for all at once": {
			in: []objects{zoned("a b c", nt.NodeBudget("pool", 1))}, drain: "a b", waves: []string{"a:", "b:"}, inWaves: nodeops.Yes, atOnce: nodeops.No,
		},
		"new nodes run their DaemonSets too": {
			in: []objects{zoned("a a2"), replicas("logs", "a a2", nt.Requesting("1"), nt.OwnedBy("DaemonSet", "logs")), replicas("web", "a a2", nt.Requesting("2"))}, drain: "a a2",
			waves: []string{"a: web-0 a>", "a2: web-1 a2>"}, inWaves: nodeops.No, atOnce: nodeops.No, more: "[2 nodes like a (pool=work, zone a)]",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: snapshotOf(tc.in...), Nodes: strings.Fields(tc.drain)})
			require.NoError(t, err)
			var waves []string
			for i, wave := range got.Waves {
				text := strings.Join(wave.Nodes, " ") + ":"
				for _, l := range got.Rooms[i].Landings {
					text += fmt.Sprintf(" %s %s>%s", l.Pod.Name, l.From, l.Node)
				}
				waves = append(waves, text)
			}
			assert.Equal(t, tc.waves, waves)
			assert.Equal(t, tc.inWaves, got.InWaves.Answer, told(got.InWaves))
			assert.Equal(t, tc.atOnce, got.AtOnce.Answer, told(got.AtOnce))
			assert.Equal(t, tc.atOnce == nodeops.Yes, got.Evacuable())
			assert.Equal(t, tc.more, strings.TrimPrefix(fmt.Sprint(got.AtOnce.MoreNodes), "[]"))
		})
	}
}

func TestForecastWarnsOfAControllerThatItLacks(t *testing.T) {
	s := snapshotOf(zoned("a b", nt.Pod("web", "a"), nt.Pod("api", "a")), templated("api"))
	got, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: s, Nodes: []string{"a"}})
	require.NoError(t, err)
	require.Len(t, got.InWaves.Warnings, 1)
	assert.Equal(t, "web", got.InWaves.Warnings[0].Ref.Name)
	assert.Equal(t, nodeops.ReasonControllerNotFound, got.InWaves.Warnings[0].Reason)
}

func TestForecastOfACrowdedNode(t *testing.T) {
	crowd := func(cpus string) nodeops.Snapshot {
		var list objects
		for i := range 60 {
			list = append(list, nt.Node(fmt.Sprint("n", i), nt.CPUs(cpus)), nt.Pod(fmt.Sprint("app", i), "a", nt.Requesting(fmt.Sprint(500+i*7, "m"))))
		}
		return snapshotOf(zoned("a"), list)
	}
	for cpus, want := range map[string]nodeops.Verdict{"2": nodeops.Yes, "920m": nodeops.Yes, "900m": nodeops.No} {
		got, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: crowd(cpus), Nodes: []string{"a"}})
		require.NoError(t, err)
		assert.Equal(t, want, got.InWaves.Answer, "nodes of %s CPUs", cpus)
	}

	// The pods fit if the large ones go first, but there are too many ways to try.
	s := crowd("1")
	s.Nodes = s.Nodes[:46]
	for _, pod := range s.Pods[:30] {
		nt.Requesting("300m")(pod)
	}
	got, err := nodeops.ForecastDrain(nodeops.FleetInput{Snapshot: s, Nodes: []string{"a"}})
	require.NoError(t, err)
	assert.Equal(t, nodeops.Unknown, got.InWaves.Answer)
}

func TestForecastIgnoresOrderAndChangesNothing(t *testing.T) {
	input := func() nodeops.FleetInput {
		in := fleetInput(100)
		for _, node := range in.Snapshot.Nodes {
			nt.CPUs("9")(node)
		}
		in.Nodes = in.Nodes[:20]
		return in
	}
	in := input()
	want, err := nodeops.ForecastDrain(in)
	require.NoError(t, err)
	require.NotEmpty(t, want.AtOnce.MoreNodes)
	require.True(t, reflect.DeepEqual(input(), in), "the input has changed")

	s := &in.Snapshot
	slices.Reverse(in.Nodes)
	slices.Reverse(s.Nodes)
	slices.Reverse(s.Pods)
	slices.Reverse(s.PodBudgets)
	slices.Reverse(s.Owners)
	slices.Reverse(s.Volumes)
	got, err := nodeops.ForecastDrain(in)
	require.NoError(t, err)
	assert.True(t, reflect.DeepEqual(want, got), "the order of the input has reached the result")
}
