package plantest_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	dbTemplate = `selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: app, image: "db:1"}]}}`
	dataClaims = `volumeClaimTemplates: [{metadata: {name: data}, spec: {resources: {requests: {storage: 1Gi}}}}]`
)

func dbSpec(fields ...string) string {
	return `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, uid: db}, spec: {` + strings.Join(slices.DeleteFunc(fields, func(field string) bool { return field == "" }), ", ") + `}}`
}

func dbImage(tag string) string {
	return dbSpec(`template: {spec: {containers: [{name: app, image: "db:` + tag + `"}]}}`)
}

func object(kind, name string) string {
	return fmt.Sprintf("{apiVersion: v1, kind: %s, metadata: {name: %s}}", kind, name)
}

// change is something that a user does.
type change func(*testing.T, *plantest.Cluster)

func applying(text string) change {
	return func(t *testing.T, c *plantest.Cluster) { require.NoError(t, c.Apply(manifest(t, text))) }
}

func deleting(text string) change {
	return func(t *testing.T, c *plantest.Cluster) { require.NoError(t, c.Delete(manifest(t, text))) }
}

func creatingSet(fields ...string) change {
	return func(t *testing.T, c *plantest.Cluster) {
		set := manifest(t, dbSpec(fields...))
		set.SetNamespace("default")
		require.NoError(t, c.Write(t.Context(), plan.Unstructured(kube.StatefulSetKind.GVK).Create(set)).Err)
	}
}

func orphaning(t *testing.T, c *plantest.Cluster) {
	step := kube.StatefulSetKind.Delete(plantest.Get(c, kube.StatefulSetKind, "default", "db"))
	step.Propagation = metav1.DeletePropagationOrphan
	require.NoError(t, c.Write(t.Context(), step).Err)
}

// podMoves notes each pod that the StatefulSet controller creates (+) or deletes (-).
func podMoves(moves *[]string) func(plantest.Record) {
	return func(r plantest.Record) {
		sign := map[plan.Verb]string{plan.Create: "+", plan.Delete: "-"}[r.Step.Verb]
		if sign != "" && r.Planner == string(plantest.StatefulSetController) && r.Step.Ref.GVK == kube.PodKind.GVK {
			*moves = append(*moves, sign+strings.TrimPrefix(r.Step.Ref.Name, "db-"))
		}
	}
}

func podTags(c *plantest.Cluster) string {
	var tags []string
	for _, pod := range plantest.List(c, kube.PodKind, plan.Query{}) {
		tags = append(tags, strings.TrimPrefix(pod.Name, "db-")+strings.TrimPrefix(pod.Spec.Containers[0].Image, "db"))
	}
	return strings.Join(tags, " ")
}

func TestStatefulSetPods(t *testing.T) {
	const parallel, onDelete, partition = "podManagementPolicy: Parallel", "updateStrategy: {type: OnDelete}", "updateStrategy: {rollingUpdate: {partition: 2}}"
	type changes = []change
	tests := map[string]struct {
		spec    string
		changes changes
		// moves are those after the last change; counts are replicas, ready, current and updated.
		moves, pods, counts string
	}{
		"pods start in order":               {moves: "+0 +1 +2", pods: "0:1 1:1 2:1", counts: "3 3 3 3"},
		"ordinals can start higher":         {spec: "ordinals: {start: 5}", moves: "+5 +6 +7", pods: "5:1 6:1 7:1", counts: "3 3 3 3"},
		"a scale-in goes from the top":      {changes: changes{applying(dbSpec("replicas: 1"))}, moves: "-2 -1", pods: "0:1", counts: "1 1 1 1"},
		"an update goes from the top":       {changes: changes{applying(dbImage("2"))}, moves: "-2 +2 -1 +1 -0 +0", pods: "0:2 1:2 2:2", counts: "3 3 3 3"},
		"it stops at the partition":         {spec: partition, changes: changes{applying(dbImage("2"))}, moves: "-2 +2", pods: "0:1 1:1 2:2", counts: "3 3 2 1"},
		"it stops at a pod that is unready": {changes: changes{applying(dbImage("broken"))}, moves: "-2 +2", pods: "0:1 1:1 2:broken", counts: "3 2 2 1"},
		"undoing that is stuck in order": {
			changes: changes{applying(dbImage("broken")), applying(dbImage("1"))}, pods: "0:1 1:1 2:broken", counts: "3 2 2 2",
		},
		"but not in parallel": {
			spec: parallel, changes: changes{applying(dbImage("broken")), applying(dbImage("1"))}, moves: "-2 +2", pods: "0:1 1:1 2:1", counts: "3 3 3 3",
		},
		"an unready pod holds up the next": {
			changes: changes{applying(dbImage("broken")), applying(dbSpec("replicas: 4"))}, pods: "0:1 1:1 2:broken", counts: "3 2 2 1",
		},
		"a pod below the partition returns as it was": {
			spec: partition, changes: changes{applying(dbImage("2")), deleting(object("Pod", "db-0"))}, moves: "+0", pods: "0:1 1:1 2:2", counts: "3 3 2 1",
		},
		"OnDelete updates nothing": {spec: onDelete, changes: changes{applying(dbImage("2"))}, pods: "0:1 1:1 2:1", counts: "3 3 3 0"},
		"but a deleted pod": {
			spec: onDelete, changes: changes{applying(dbImage("2")), deleting(object("Pod", "db-1"))}, moves: "+1", pods: "0:1 1:2 2:1", counts: "3 3 2 1",
		},
		"a failed pod is replaced": {
			changes: changes{applying(`{apiVersion: v1, kind: Pod, metadata: {name: db-1}, status: {phase: Failed}}`)}, moves: "-1 +1", pods: "0:1 1:1 2:1", counts: "3 3 3 3",
		},
		"a pod that is no longer selected keeps its name": {
			changes: changes{applying(`{apiVersion: v1, kind: Pod, metadata: {name: db-1, labels: {app: other}}}`)}, pods: "0:1 1:1 2:1", counts: "2 2 2 2",
		},
		"a default that is spelled out restarts nothing": {
			changes: changes{applying(dbSpec("template: {spec: {dnsPolicy: ClusterFirst}}"))}, pods: "0:1 1:1 2:1", counts: "3 3 3 3",
		},
		"orphans are adopted with no restart": {changes: changes{orphaning, creatingSet("replicas: 3", dbTemplate)}, pods: "0:1 1:1 2:1", counts: "3 3 3 3"},
		"an orphan that lacks a volume holds up the set": {
			changes: changes{orphaning, creatingSet("replicas: 4", dbTemplate, dataClaims)}, pods: "0:1 1:1 2:1", counts: "3 3 3 3",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var moves []string
			cluster := loaded(t, plantest.Options{FailImage: "broken", Observe: podMoves(&moves)}, dbSpec("replicas: 3", dbTemplate, tc.spec))
			atRest(t, cluster)
			for _, change := range tc.changes {
				moves = nil
				change(t, cluster)
				atRest(t, cluster)
			}
			set := plantest.Get(cluster, kube.StatefulSetKind, "default", "db")
			assert.Equal(t, tc.moves, strings.Join(moves, " "))
			assert.Equal(t, tc.pods, podTags(cluster))
			assert.Equal(t, tc.counts, fmt.Sprint(set.Status.Replicas, set.Status.ReadyReplicas, set.Status.CurrentReplicas, set.Status.UpdatedReplicas))
			assert.Equal(t, set.Generation, set.Status.ObservedGeneration)
		})
	}
}

func TestStatefulSetClaims(t *testing.T) {
	scaleIn, remove := applying(dbSpec("replicas: 1")), deleting(dbSpec())
	tests := map[string]struct {
		policy string
		change change
		want   []string
	}{
		"a scale-in keeps them":            {"", scaleIn, []string{"data-db-0", "data-db-1"}},
		"and so does a deletion":           {"", remove, []string{"data-db-0", "data-db-1"}},
		"whenScaled deletes":               {"whenScaled: Delete", scaleIn, []string{"data-db-0"}},
		"but not with the set":             {"whenScaled: Delete", remove, []string{"data-db-0", "data-db-1"}},
		"nor with a pod that is to return": {"whenScaled: Delete", deleting(object("Pod", "db-1")), []string{"data-db-0", "data-db-1"}},
		"whenDeleted deletes":              {"whenDeleted: Delete", remove, nil},
		"but not in a scale-in":            {"whenDeleted: Delete", scaleIn, []string{"data-db-0", "data-db-1"}},
		"nor when the set orphans":         {"whenDeleted: Delete", orphaning, []string{"data-db-0", "data-db-1"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := loaded(t, plantest.Options{}, dbSpec("replicas: 2", dbTemplate, dataClaims, "persistentVolumeClaimRetentionPolicy: {"+tc.policy+"}"))
			atRest(t, cluster)
			tc.change(t, cluster)
			atRest(t, cluster)
			var got []string
			for _, claim := range plantest.List(cluster, kube.PersistentVolumeClaimKind, plan.Query{}) {
				got = append(got, claim.Name)
				assert.Nil(t, claim.DeletionTimestamp)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestARetentionPolicyReachesTheClaimOfAPendingPod(t *testing.T) {
	template := strings.Replace(dbTemplate, "db:1", "db:broken", 1)
	cluster := loaded(t, plantest.Options{FailImage: "broken"}, dbSpec(template, dataClaims, "persistentVolumeClaimRetentionPolicy: {whenDeleted: Delete}"))
	for _, change := range []change{applying(dbSpec("persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain}")), deleting(dbSpec())} {
		atRest(t, cluster)
		change(t, cluster)
	}
	atRest(t, cluster)
	assert.NotNil(t, plantest.Get(cluster, kube.PersistentVolumeClaimKind, "default", "data-db-0"))
}

func TestStatefulSetHistory(t *testing.T) {
	cluster := loaded(t, plantest.Options{}, dbSpec(dbTemplate, "revisionHistoryLimit: 1"))
	atRest(t, cluster)
	names := map[string]string{}
	for _, tag := range []string{"2", "3", "2"} {
		applying(dbImage(tag))(t, cluster)
		atRest(t, cluster)
		names[tag] = plantest.Get(cluster, kube.PodKind, "default", "db-0").Labels[appsv1.StatefulSetRevisionLabel]
	}
	numbers := map[string]int64{}
	for _, revision := range plantest.List(cluster, kube.ControllerRevisionKind, plan.Query{}) {
		numbers[revision.Name] = revision.Revision
	}
	assert.Equal(t, map[string]int64{names["3"]: 3, names["2"]: 4}, numbers)
}

func TestStatefulSetWaitsForMinReadySeconds(t *testing.T) {
	cluster := loaded(t, plantest.Options{}, dbSpec("replicas: 2", "minReadySeconds: 60", dbTemplate))
	for _, want := range [][2]int32{{1, 0}, {2, 1}, {2, 2}} {
		_, err := cluster.Advance(t.Context(), 50*time.Second)
		require.NoError(t, err)
		status := plantest.Get(cluster, kube.StatefulSetKind, "default", "db").Status
		assert.Equal(t, want, [2]int32{status.ReadyReplicas, status.AvailableReplicas})
	}
}

func TestASnapshotOfAStatefulSetNeedsNoRevisions(t *testing.T) {
	pod := func(labels string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: db-0, labels: {app: db, ` + labels + `},
  ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db, controller: true}]},
  spec: {containers: [{name: app, image: "db:1"}]}, status: {phase: Running, conditions: [{type: Ready, status: "True"}]}}`
	}
	set := dbSpec(dbTemplate, dataClaims)
	withStatus := strings.TrimSuffix(set, "}") + ", status: {observedGeneration: 1, currentRevision: db-abc, updateRevision: db-abc}}"
	tests := map[string]struct{ set, pod, edit, moves string }{
		"a pod with no revision is up to date":      {set: set, pod: pod("")},
		"and so is one with the status's":           {set: withStatus, pod: pod("controller-revision-hash: db-abc")},
		"one with another is updated":               {set: withStatus, pod: pod("controller-revision-hash: db-old"), moves: "-0 +0"},
		"an edit before the first run is an update": {set: set, pod: pod(""), edit: dbImage("2"), moves: "-0 +0"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var moves []string
			cluster := loaded(t, plantest.Options{Observe: podMoves(&moves)}, tc.set, tc.pod)
			if tc.edit != "" {
				applying(tc.edit)(t, cluster)
			}
			atRest(t, cluster)
			assert.Equal(t, tc.moves, strings.Join(moves, " "))
			assert.EqualValues(t, 1, plantest.Get(cluster, kube.StatefulSetKind, "default", "db").Status.UpdatedReplicas)
		})
	}
}

func TestAMistypedStatefulSetIsRefused(t *testing.T) {
	tests := map[string]string{
		"spec.replicas":                     "replicas: -1",
		"spec.podManagementPolicy":          "podManagementPolicy: parallel",
		"spec.updateStrategy.type":          "updateStrategy: {type: Ondelete}",
		"spec.updateStrategy.rollingUpdate": "updateStrategy: {type: OnDelete, rollingUpdate: {}}",
		"whenScaled":                        "persistentVolumeClaimRetentionPolicy: {whenScaled: Keep}",
		"spec.template.metadata.labels":     "selector: {matchLabels: {app: bd}}",
		"[0].metadata.name":                 "volumeClaimTemplates: [{}]",
	}
	for field, text := range tests {
		t.Run(field, func(t *testing.T) {
			require.ErrorContains(t, plantest.New(plantest.Options{}).Load(manifest(t, dbSpec(text))), field)
		})
	}
}

func TestAStatefulSetGainsOnlySoManyPods(t *testing.T) {
	cluster := loaded(t, plantest.Options{}, dbSpec("replicas: 2000000000", dbTemplate))
	_, err := cluster.Settle(t.Context())
	require.ErrorContains(t, err, "spec.replicas asks for 2000000000 more pods")
	assert.Empty(t, podTags(cluster))
}
