package poddecoration_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// The name and data of a revision are stored in clusters, and must never change.
const (
	firstRevision = "mesh-7d5bcd459c"
	firstData     = `{"spec":{"template":{"$patch":"replace","containers":[{"image":"v1","injectPolicy":"BeforePrimaryContainer","name":"proxy","resources":{}}]},"weight":0}}`
)

func TestRevisions(t *testing.T) {
	w := newWorld(t, decor("mesh", proxy("v1")))
	w.editMesh(canaryOnly, partition(1), `{weight: 0, historyLimit: 3}`)
	require.Len(t, w.revisions(), 1, "only the template and the weight make one")
	assert.Equal(t, firstRevision, w.revisions()[0].Name)
	assert.JSONEq(t, firstData, string(w.revisions()[0].Data.Raw))

	w.editMesh(`weight: 1`)
	w.editMesh(`weight: 0`)
	assert.Len(t, w.revisions(), 2)
	assert.Equal(t, firstRevision, w.mesh().Status.CurrentRevision, "with nothing selected it is current at once")
}

func TestRevisionsInUseAreNotTrimmed(t *testing.T) {
	w := newWorld(t, set("web", 2), decor("mesh", proxy("v1"), `historyLimit: 1`))
	w.editMesh(proxy("v2"), partition(1))
	for _, image := range []string{"v3", "v4", "v5", "v6"} {
		w.editMesh(proxy(image), partition(0))
	}
	assert.Len(t, w.revisions(), 4, "v1 and v2 in use, v5 as history, and v6")
	planned := w.planFrom(oldView{Reader: w, kind: kube.PodKind.KindInfo}, poddecoration.Planner{}, "mesh")
	for _, step := range planned.Steps {
		assert.NotEqual(t, plan.Delete, step.Verb)
	}
	w.remove(w.pod("web-1"))
	assert.Equal(t, "v1 v2", w.proxies())
}

func TestStatus(t *testing.T) {
	w := newWorld(t, set("web", 2), set("api", 1))
	w.add(decor("mesh", proxy("v1"), partition(2)))
	w.breakPod("web-1")
	assert.Equal(t, kusion.PodDecorationStatus{
		ObservedGeneration: 1, UpdatedRevision: firstRevision,
		MatchedPods: 3, InjectedPods: 2, UpdatedPods: 2, UpdatedReadyPods: 1, UpdatedAvailablePods: 1,
		Details: []kusion.PodDecorationWorkloadDetail{
			{CollaSet: "api", AffectedReplicas: 1, Pods: []kusion.PodDecorationPodInfo{{Name: "api-0", Revision: firstRevision}}},
			{CollaSet: "web", AffectedReplicas: 2, Pods: []kusion.PodDecorationPodInfo{{Name: "web-0", Escaped: true}, {Name: "web-1", Revision: firstRevision}}},
		},
	}, w.mesh().Status)

	w.remove(w.pod("web-1")) // While it is broken, it uses up the set's default budget.
	w.editMesh(partition(3), `disablePodDetail: true`)
	assert.Equal(t, firstRevision, w.mesh().Status.CurrentRevision)
	assert.Equal(t, []kusion.PodDecorationWorkloadDetail{{CollaSet: "api", AffectedReplicas: 1}, {CollaSet: "web", AffectedReplicas: 2}}, w.mesh().Status.Details)
}

func TestPodsAreCountedInASetWhoseTemplateIsNotSelected(t *testing.T) {
	const old, next = `template: {metadata: {labels: {tier: old}}}`, `template: {metadata: {labels: {tier: new}}}`
	for name, tc := range map[string]struct {
		selector string
		then     func(world)
		want     int
	}{
		"none":                {`matchLabels: {tier: other}`, func(world) {}, 0},
		"by a hand-set label": {`matchLabels: {tier: old, canary: "1"}`, func(w world) { w.editPod("web-0", `metadata: {labels: {canary: "1"}}`) }, 1},
		"by their ID":         {`matchLabels: {collaset.kusionstack.io/instance-id: "1"}`, func(world) {}, 1},
		"by an earlier template": {`matchLabels: {tier: old}`, func(w world) {
			w.editWeb(next, `updateStrategy: {rollingUpdate: {byPartition: {partition: 1}}}`)
		}, 1},
	} {
		t.Run(name, func(t *testing.T) {
			// No live pod shows the tier of its template.
			tag := decor("tag", `template: {metadata: [{patchPolicy: Overwrite, labels: {tier: tagged}}]}`)
			w := newWorld(t, set("web", 2, old), tag, decor("mesh", `selector: {`+tc.selector+`}`, `template: {metadata: [{labels: {a: b}}]}`))
			tc.then(w)
			assert.EqualValues(t, tc.want, w.mesh().Status.MatchedPods)
		})
	}
}

func TestARevisionIsNotCurrentWhilePodsAreStillToCome(t *testing.T) {
	w := newWorld(t, set("web", 3, `paused: true`), decor("mesh", proxy("v1"), partition(1)))
	assert.Empty(t, w.mesh().Status.CurrentRevision)
	assert.Equal(t, 3, created(w.editWeb(`paused: false`)))
	assert.Equal(t, "- - v1", w.proxies())
}

func TestDeletionWaitsUntilTheDecorationIsOff(t *testing.T) {
	w := newWorld(t, set("web", 2), decor("mesh", proxy("v1")))
	w.editWeb(`paused: true`)
	assert.Equal(t, []plan.Reason{collaset.ReasonPaused, poddecoration.ReasonInUse}, waits(w.remove(w.mesh())))
	w.remove(w.pod("web-0"))
	w.remove(w.pod("web-1"))
	require.NotNil(t, w.mesh(), "the IDs' entries still name it")
	assert.Empty(t, w.planFrom(oldView{Reader: w, kind: kusion.ResourceContextKind.KindInfo}, poddecoration.Planner{}, "mesh").Steps)

	w.editWeb(`paused: false`)
	assert.Equal(t, "- -", w.proxies())
	assert.Nil(t, w.mesh())
	assert.Len(t, plantest.List(w.Cluster, kube.ControllerRevisionKind, plan.Query{}), 1, "only the set's is left")
}

func TestWarnings(t *testing.T) {
	report := newWorld(t).add(
		set("web", 2, `volumeClaimTemplates: [{metadata: {name: claimed}}]`),
		decor("mesh", `template: {metadata: [{labels: {app: kept}}], primaryContainers: [
		  {name: typo, image: x}, {volumeMounts: [{name: claimed, mountPath: /a}, {name: absent, mountPath: /b}]}]}`),
	)
	require.Len(t, report.Warnings, 2)
	assert.Equal(t, decoration.ReasonNoSuchContainer, report.Warnings[0].Reason)
	assert.Contains(t, report.Warnings[1].Message, `"absent"`)
}

func TestRandomDecorationsCauseNoPanic(t *testing.T) {
	w := newWorld(t, set("web", 2), decor("mesh", proxy("v1")))
	for seed := range int64(40) {
		random := apitest.Random(kusion.PodDecorationKind.KindInfo, seed).(*kusion.PodDecoration)
		if random.ObjectMeta = w.mesh().ObjectMeta; seed%4 < 2 {
			random.Spec = w.mesh().Spec
		}
		view := oldView{Reader: w, kind: kusion.PodDecorationKind.KindInfo, old: []plan.Object{random}, always: true}
		planned := w.planFrom(view, poddecoration.Planner{}, "mesh")
		if len(random.Validate(nil)) > 0 {
			require.Equal(t, plan.ReasonInvalid, planned.Waiting[0].Reason, "seed %d", seed)
			require.Empty(t, w.planFrom(view, collaset.Planner{}, "web").Steps, "seed %d", seed)
		}
	}
}

func TestAnotherControllersRevisionIsTakenOver(t *testing.T) {
	mesh := decor("mesh", proxy("v1"))
	mesh.UID = "mesh-uid"
	revision := &appsv1.ControllerRevision{Revision: 4}
	revision.Name, revision.OwnerReferences = "mesh-theirs", append(revision.OwnerReferences, kusion.PodDecorationKind.ControllerRef(mesh))
	revision.Data.Raw = []byte(`{"spec":{"template":{"$patch":"replace","containers":[{"name":"proxy","image":"v1"}],"volumes":null}}}`)
	w := newWorld(t, mesh, revision, set("web", 1))
	assert.Len(t, w.revisions(), 1)
	assert.Equal(t, "mesh-theirs", w.pod("web-0").Labels[kusion.PodDecorationLabelPrefix+"mesh"])
}
