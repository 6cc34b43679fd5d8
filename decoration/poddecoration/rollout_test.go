package poddecoration_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"pgregory.net/rapid"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	withArgs   = `template: {containers: [{name: proxy, image: v2, args: [x]}]}`
	canaryOnly = `selector: {matchLabels: {canary: "1"}}`
	canaryPod  = `metadata: {labels: {canary: "1"}}`
)

func TestAChangeFollowsTheSetsPolicy(t *testing.T) {
	const tolerations = `template: {tolerations: [{key: a}, {key: b}, {key: c}], volumes: [{name: a}, {name: b}]}`
	tests := map[string]struct {
		set, change string
		want        string
		created     int
	}{
		"an image changes in place":           {`{}`, proxy("v2"), "v2 v2", 0},
		"arguments need a new pod":            {`{}`, withArgs, "v2 v2", 2},
		"InPlaceOnly leaves such a pod":       {policy("InPlaceOnly"), withArgs, "v1 v1", 0},
		"Recreate":                            {policy("Recreate"), proxy("v2"), "v2 v2", 2},
		"Replace":                             {policy("Replace"), proxy("v2"), "v2 v2", 2},
		"the set's partition holds nothing":   {`updateStrategy: {rollingUpdate: {byPartition: {partition: 2}}}`, proxy("v2"), "v2 v2", 0},
		"nor does byLabel":                    {`updateStrategy: {rollingUpdate: {byLabel: {}}}`, proxy("v2"), "v2 v2", 0},
		"a paused set does":                   {`paused: true`, proxy("v2"), "v1 v1", 0},
		"deselected pods lose the decoration": {`{}`, canaryOnly, "- -", 2},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t)
			require.Equal(t, 2, created(w.add(set("web", 2), decor("mesh", proxy("v1"), tolerations))), "pods are decorated from birth")
			w.editWeb(tc.set)
			assert.Equal(t, tc.created, created(w.editMesh(tc.change)))
			assert.Equal(t, tc.want, w.proxies())
		})
	}
}

func TestPartition(t *testing.T) {
	tests := map[string]struct {
		holds     bool
		partition int
		want      string
	}{
		"none":                          {false, 0, "v1 v1 v1 v1"},
		"by set name, then higher ID":   {false, 1, "v1 v2 v1 v1"},
		"over all sets together":        {false, 3, "v2 v2 v1 v2"},
		"more than there are":           {false, 9, "v2 v2 v2 v2"},
		"the number held, as an option": {true, 1, "v2 v2 v1 v2"},
		"all held":                      {true, 9, "v1 v1 v1 v1"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorldWith(t, plantest.Options{Planners: planners(tc.holds)}, set("api", 2), set("web", 2), decor("mesh", proxy("v1")))
			report := w.editMesh(proxy("v2"), partition(tc.partition))
			assert.Equal(t, tc.want, w.proxies())
			if strings.Contains(tc.want, "v1") {
				assert.Equal(t, []plan.Reason{rollout.ReasonPartition}, waits(report))
			}
		})
	}
}

func TestAPartitionWaitsUntilItsMeaningIsRecorded(t *testing.T) {
	w := newWorldWith(t, plantest.Options{Planners: planners(true)}, set("web", 2), decor("mesh", proxy("v1")))
	w.editMesh(proxy("v2"), partition(2))
	inherited := w.mesh()
	inherited.Annotations = nil
	view := oldView{Reader: w, kind: kusion.PodDecorationKind.KindInfo, old: []plan.Object{inherited}, always: true}
	for planner, waiting := range map[*collaset.Planner]int{{}: 1, {DecorationPartitionHolds: true}: 0} {
		planned := w.planFrom(view, planner, "web")
		assert.Len(t, planned.Waiting, waiting)
		assert.False(t, slices.ContainsFunc(planned.Steps, func(step plan.Step) bool { return step.Ref.GVK == kube.PodKind.GVK }))
	}
}

func TestAPartitionsChoiceStaysWithTheID(t *testing.T) {
	w := newWorld(t, set("web", 3), decor("mesh", proxy("v1")))
	w.breakPod("web-0")
	w.editMesh(withArgs, partition(1))
	require.Equal(t, "v2 v1 v1", w.proxies(), "the pod that is out of service goes first")

	w.remove(w.pod("web-0"))
	w.remove(w.pod("web-2"))
	assert.Equal(t, 1, created(w.editWeb(`replicas: 4`)))
	assert.Equal(t, "v2 v1 v1 v1", w.proxies(), "lost pods keep their revisions, and a new one gets the current")

	w.editMesh(partition(0))
	assert.Equal(t, "v2 v1 v1 v1", w.proxies(), "narrowing rolls nothing back")
}

func TestSetsPlannedAtOnceTakeOnePlace(t *testing.T) {
	for name, replicas := range map[string]int{"sets that grow": 1, "new sets": 0} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, set("api", replicas), set("old", 1), set("web", replicas), decor("mesh", proxy("v1")))
			w.editMesh(proxy("v2"), partition(0))
			// Only the decoration's planner sees the edits, so the sets' plans start from one state.
			still := world{plantest.New(plantest.Options{Planners: []plan.Planner{poddecoration.Planner{}}, Kinds: collaset.Planner{}.Info().Kinds()}), t}
			still.add(w.Objects("")...)
			still.editMesh(partition(1))
			for _, name := range []string{"api", "web"} {
				still.settle(plantest.Edit(still.Cluster, kusion.CollaSetKind, namespace, name, func(s *kusion.CollaSet) { overlay(&s.Spec, `replicas: 2`) }))
			}
			var plans []plan.Plan
			for _, name := range []string{"api", "web"} {
				plans = append(plans, still.planFrom(still, collaset.Planner{}, name))
			}
			for _, p := range plans {
				plan.Execute(t.Context(), still, p)
			}
			assert.Equal(t, 1, strings.Count(still.proxies(), "v2"), still.proxies())
		})
	}
}

func TestAnOldViewMakesNoRevisionCurrent(t *testing.T) {
	w := newWorld(t, set("web", 1), decor("mesh", proxy("v1")))
	w.editMesh(proxy("v2"), partition(0))
	steps := w.planFrom(oldView{Reader: w, kind: kusion.CollaSetKind.KindInfo}, poddecoration.Planner{}, "mesh").Steps
	require.Len(t, steps, 1)
	assert.Equal(t, w.mesh().Status.CurrentRevision, steps[0].After.(*kusion.PodDecoration).Status.CurrentRevision)
}

// Whatever happens to the sets meanwhile, the partition is met and never exceeded.
func TestAPartitionIsNeverExceeded(t *testing.T) {
	seeds := 25
	if testing.Short() {
		seeds = 3
	}
	for seed := range seeds {
		draw := rapid.SliceOfN(rapid.IntRange(0, 5), 5, 5).Example(seed)
		quota, way := draw[0], policy([]string{"InPlaceIfPossible", "Recreate", "Replace"}[draw[1]%3])
		var w world
		w = newWorldWith(t, plantest.Options{Planners: planners(false), Observe: func(plantest.Record) {
			if w.Cluster != nil {
				updated := plantest.List(w.Cluster, kube.PodKind, plan.Query{})
				count := 0
				for _, pod := range updated {
					if pod.DeletionTimestamp == nil && pod.Spec.Containers[0].Image == "v2" && pod.Labels[kusion.PodReplacePairOriginName] == "" {
						count++
					}
				}
				require.LessOrEqual(t, count, quota, "seed %d", seed)
			}
		}}, set("api", 2, way), set("web", 2, way), decor("mesh", proxy("v1")))

		require.NoError(t, w.changeWeb(fmt.Sprintf(`{replicas: %d, template: {spec: {containers: [{name: app, image: app%d}]}}}`, 2+draw[2], draw[3]%2)))
		w.editMesh([]string{proxy("v2"), withArgs}[draw[4]%2], partition(quota))
		assert.Equal(t, min(quota, 4+draw[2]), strings.Count(w.proxies(), "v2"), "seed %d", seed)
	}
}

func TestSelectorsSeeUndecoratedLabels(t *testing.T) {
	w := newWorld(t)
	report := w.add(
		set("web", 1, `template: {metadata: {labels: {tier: own}}}`),
		decor("tag", `template: {metadata: [{patchPolicy: Overwrite, labels: {tier: tagged, canary: "1"}}]}`),
		decor("mesh", proxy("v1"), `selector: {matchLabels: {tier: own}}`),
		decor("added", canaryOnly),
		decor("marked", `selector: {matchExpressions: [{key: poddecoration.kusionstack.io/pd-tag, operator: Exists}]}`),
		decor("serving", `selector: {matchExpressions: [{key: podopslifecycle.kusionstack.io/service-available, operator: Exists}]}`),
	)
	assert.Equal(t, 1, created(report))
	assert.Regexp(t, `^\[\{"name":"mesh",[^}]*\},\{"name":"tag",[^}]*\}\]$`, w.pod("web-0").Annotations[kusion.AnnotationPodDecorationRevision])
	assert.EqualValues(t, 1, w.mesh().Status.MatchedPods)
}

func TestATemplateLabelAndItsDecorationArriveTogether(t *testing.T) {
	w := newWorld(t, set("web", 2), decor("mesh", proxy("v1"), canaryOnly))
	assert.Equal(t, 2, created(w.editWeb(`template: {`+canaryPod+`}`)))
	assert.Equal(t, "v1 v1", w.proxies())
}

func TestAHandSetLabel(t *testing.T) {
	t.Run("selects for a change in place, but not for one that needs a new pod", func(t *testing.T) {
		w := newWorld(t, set("web", 1), decor("mesh", proxy("v1"), canaryOnly), decor("tag", canaryOnly, `template: {metadata: [{labels: {a: b}}]}`))
		w.remove(w.mesh())
		w.editPod("web-0", canaryPod)
		assert.Equal(t, "b", w.pod("web-0").Labels["a"])

		report := w.add(decor("mesh", proxy("v1"), canaryOnly))
		assert.Equal(t, []plan.Reason{collaset.ReasonSuccessorDiffers}, waits(report))
		assert.Zero(t, created(report))
		assert.True(t, lifecycle.Available(w.pod("web-0")))

		assert.Equal(t, 1, created(w.editWeb(`template: {spec: {hostPID: true}}`)), "other updates go on")
		assert.NotContains(t, w.pod("web-0").Labels, "a")
	})
	t.Run("releases a pod whose successor keeps the revision", func(t *testing.T) {
		w := newWorld(t, set("web", 2), decor("mesh", proxy("v1")))
		w.editMesh(withArgs, `updateStrategy: {rollingUpdate: {`+canaryOnly+`}}`)
		assert.Equal(t, 1, created(w.editPod("web-0", canaryPod)))
		assert.Equal(t, "v2 v1", w.proxies())
	})
}

func TestSelectingByIDDoesNotReplaceWithoutEnd(t *testing.T) {
	w := newWorld(t, set("web", 2, policy("Replace")))
	report := w.add(decor("mesh", proxy("v1"), `selector: {matchLabels: {collaset.kusionstack.io/instance-id: "0"}}`))
	assert.Equal(t, []plan.Reason{collaset.ReasonSuccessorDiffers}, waits(report))
	assert.Zero(t, created(report))
}

func TestARenderErrorHoldsPodsUntilItIsMended(t *testing.T) {
	w := newWorld(t, set("web", 1), decor("mesh", proxy("v1")))
	require.NoError(t, w.changeWeb(`replicas: 2`))
	report := w.editMesh(proxy("v2"), `template: {metadata: [{patchPolicy: Overwrite, labels: {app: db}}]}`)
	assert.Equal(t, "v1", w.proxies())
	require.NotEmpty(t, report.Waiting)
	assert.Equal(t, kusion.PodDecorationKind.Ref(namespace, "mesh"), report.Waiting[0].On)
	assert.Contains(t, report.Waiting[0].Message, "metadata.labels[app]")

	w.editMesh(`template: {metadata: []}`)
	assert.Equal(t, "v2 v2", w.proxies())
}

// mistakes are edits of a decoration that no pod can take.
var mistakes = map[string]string{
	"invalid":          `historyLimit: -1`,
	"cannot be merged": `template: {metadata: [{patchPolicy: Overwrite, labels: {app: db}}]}`,
}

// spoilMesh stores a new image and a mistake, as a cluster with no validating webhook would.
func (w world) spoilMesh(mistake string) error {
	mesh := w.mesh().DeepCopy()
	overlay(&mesh.Spec, proxy("v2"), mistake)
	return w.Write(context.Background(), kusion.PodDecorationKind.Patch(w.mesh(), mesh)).Err
}

func TestALostPodReturnsAsItWasWhileADecorationHasAMistake(t *testing.T) {
	for name, mistake := range mistakes {
		for way, lose := range map[string]func(world, *corev1.Pod) plantest.Report{
			"deleted": func(w world, pod *corev1.Pod) plantest.Report { return w.remove(pod) },
			"labelled to-delete": func(w world, pod *corev1.Pod) plantest.Report {
				return w.editPod(pod.Name, `metadata: {labels: {podopslifecycle.kusionstack.io/to-delete: "true"}}`)
			},
		} {
			t.Run(name+", "+way, func(t *testing.T) {
				w := newWorld(t, set("web", 2), decor("mesh", proxy("v1")))
				w.settle(w.spoilMesh(mistake))
				w.editWeb(`replicas: 3`)
				report := lose(w, plantest.List(w.Cluster, kube.PodKind, plan.Query{})[0])
				assert.Equal(t, 1, created(report))
				assert.Equal(t, "v1 v1", w.proxies(), "a new ID waits")
				assert.NotEmpty(t, report.Waiting)

				w.editMesh(`historyLimit: 1`, `template: {metadata: []}`)
				assert.Equal(t, "v2 v2 v2", w.proxies())
			})
		}
	}
}

func TestPodsWaitForADecorationsRevision(t *testing.T) {
	w := newWorldWith(t, plantest.Options{Planners: []plan.Planner{collaset.Planner{}}})
	report := w.add(set("web", 1), decor("mesh", proxy("v1")), decor("other", canaryOnly))
	assert.Equal(t, []plan.Reason{collaset.ReasonDecorationPending}, waits(report))
	assert.Empty(t, w.proxies())
	w.remove(w.mesh())
	assert.Equal(t, "-", w.proxies(), "a decoration that selects nothing holds nothing")
}

func TestAnOldOrInvalidDecorationTakesNothingOff(t *testing.T) {
	w := newWorld(t, set("web", 1), decor("mesh", proxy("v1")))
	old := w.mesh()
	w.editMesh(proxy("v2"))
	invalid := w.mesh()
	overlay(&invalid.Spec, `selector: {matchExpressions: [{key: app, operator: Near}]}`)
	for name, view := range map[string]oldView{
		"missing from the cache": {},
		"an earlier spec":        {old: []plan.Object{old}},
		"a malformed selector":   {old: []plan.Object{invalid}, always: true},
	} {
		view.Reader, view.kind = w, kusion.PodDecorationKind.KindInfo
		assert.Empty(t, w.planFrom(view, collaset.Planner{}, "web").Steps, name)
	}
}

func TestALostRevisionRecreatesNothing(t *testing.T) {
	w := newWorld(t, set("web", 2), decor("mesh", proxy("v1")))
	w.editMesh(proxy("v2"), partition(1))
	w.editMesh(proxy("v3"), partition(0))
	lost := plantest.Get(w.Cluster, kube.ControllerRevisionKind, namespace, w.pod("web-1").Labels[kusion.PodDecorationLabelPrefix+"mesh"])
	assert.Zero(t, created(w.remove(lost)))
	assert.Equal(t, "v1 v2", w.proxies())

	w.remove(w.pod("web-1"))
	assert.Equal(t, "v1 v1", w.proxies(), "the next pod gets the current revision, not none")
}

func TestInheritedMarksAndOwnerReferences(t *testing.T) {
	inherit := func() world {
		w := newWorld(t, set("web", 1), decor("mesh", `template: {metadata: [{labels: {a: b}}]}`), decor("tag"))
		report := w.settle(plantest.Edit(w.Cluster, kube.PodKind, namespace, "web-0", func(pod *corev1.Pod) {
			owner := kusion.PodDecorationKind.ControllerRef(w.mesh())
			owner.Controller = nil
			pod.OwnerReferences = append(pod.OwnerReferences, owner)
			pod.Annotations[kusion.AnnotationPodDecorationRevision] = fmt.Sprintf(`[{"name":"tag","revision":%q},{"name":"mesh","revision":%q}]`,
				pod.Labels[kusion.PodDecorationLabelPrefix+"tag"], pod.Labels[kusion.PodDecorationLabelPrefix+"mesh"])
		}))
		require.Empty(t, report.Steps, "the annotation is read as a set")
		return w
	}
	w := inherit()
	w.remove(w.mesh())
	assert.Len(t, w.pod("web-0").OwnerReferences, 1)

	w = inherit()
	w.editPod("web-0", `metadata: {finalizers: [example.com/hold]}`)
	w.remove(set("web", 1))
	assert.Len(t, w.pod("web-0").OwnerReferences, 1)
}

func TestDecorationsThatTheContextCannotHoldAreReported(t *testing.T) {
	objects := []plan.Object{set("web", 1000)}
	for i := range 12 {
		objects = append(objects, decor(fmt.Sprint(strings.Repeat("d", 55), i)))
	}
	report := newWorld(t).add(objects...)
	assert.Contains(t, waits(report), plan.ReasonTooLarge)
	assert.Zero(t, created(report))
}

func TestAnEmptyOverrideClearsAffinity(t *testing.T) {
	w := newWorld(t, decor("mesh"), set("web", 1, `template: {spec: {affinity: {nodeAffinity: {preferredDuringSchedulingIgnoredDuringExecution: [{weight: 1}]}}}}`))
	w.editMesh(`template: {affinity: {overrideAffinity: {}}}`)
	assert.Equal(t, &corev1.Affinity{}, w.pod("web-0").Spec.Affinity)
}

func TestAnUndecodableSetHoldsOnlyAPartition(t *testing.T) {
	w := newWorld(t, set("web", 1), decor("mesh", proxy("v1")))
	trees, bad := plan.Unstructured(kusion.CollaSetKind.GVK), &unstructured.Unstructured{Object: map[string]any{"spec": map[string]any{"replicas": "two"}}}
	bad.SetNamespace(namespace)
	bad.SetName("bad")
	require.NoError(t, w.Write(t.Context(), trees.Create(bad)).Err)
	w.editMesh(proxy("v2"))
	assert.Equal(t, "v2", w.proxies())

	assert.Contains(t, waits(w.editMesh(proxy("v3"), partition(1))), plan.ReasonUndecodable)
	assert.Equal(t, "v2", w.proxies())
}
