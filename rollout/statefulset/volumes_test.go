package statefulset_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/types/kube"
)

func (w *world) templateSize() string {
	return w.set().Spec.VolumeClaimTemplates[0].Spec.Resources.Requests.Storage().String()
}

func (w *world) capacities() (sizes []string) {
	for _, claim := range plantest.List(w.Cluster, kube.PersistentVolumeClaimKind, plan.Query{}) {
		sizes = append(sizes, claim.Status.Capacity.Storage().String())
	}
	return sizes
}

func (w *world) podUIDs() (uids []string) {
	for _, pod := range podsOf(w.Cluster) {
		uids = append(uids, string(pod.UID))
	}
	return uids
}

func whenDeleted(policy appsv1.PersistentVolumeClaimRetentionPolicyType) edit {
	return func(s *DatabaseSpec) {
		s.PersistentVolumeClaimRetentionPolicy = &appsv1.StatefulSetPersistentVolumeClaimRetentionPolicy{WhenDeleted: policy, WhenScaled: "Retain"}
	}
}

// ownedByDatabase names what the database owns and does not control.
func (w *world) ownedByDatabase() (names []string) {
	for _, obj := range w.Objects("") {
		if slices.ContainsFunc(obj.GetOwnerReferences(), func(ref metav1.OwnerReference) bool { return ref.Kind == "Database" && ref.Controller == nil }) {
			names = append(names, obj.GetName())
		}
	}
	return names
}

// left counts what a set has made.
func left(c *plantest.Cluster) string {
	return fmt.Sprintf("%d pods, %d revisions, %d claims", len(podsOf(c)),
		len(plantest.List(c, kube.ControllerRevisionKind, plan.Query{})), len(plantest.List(c, kube.PersistentVolumeClaimKind, plan.Query{})))
}

func TestVolumesGrowAndNoPodRestarts(t *testing.T) {
	for name, w := range map[string]*world{
		"a plain set":                 running(t, database()),
		"one that owns its claims":    running(t, database(whenDeleted("Delete"))),
		"one that kubectl has edited": running(t, database()).restartByKubectl().settle(),
	} {
		uids := w.podUIDs()
		w.edit(storage("2Gi")).settle().requireCurrent()
		assert.Equal(t, []string{
			"patch data-db-0 ClaimGrowing", "patch data-db-1 ClaimGrowing", "patch data-db-2 ClaimGrowing", "delete db Recreating", "create db Applied",
		}, slices.DeleteFunc(w.acts, func(act string) bool { return strings.HasPrefix(act, "patch") && strings.HasSuffix(act, "Recreating") }), name)
		assert.Empty(t, w.ownedByDatabase(), name)
		for _, pod := range podsOf(w.Cluster) {
			assert.Len(t, pod.OwnerReferences, 1, name)
			assert.True(t, metav1.IsControlledBy(pod, w.set()), name)
		}
		assert.Equal(t, []string{"2Gi", "2Gi", "2Gi"}, w.capacities(), name)
		assert.Equal(t, "2Gi", w.templateSize(), name)
		assert.Equal(t, uids, w.podUIDs(), name)
	}
}

func TestANewSetKeepsWhatOthersGaveTheOld(t *testing.T) {
	w := running(t, database(), func(in *statefulset.Input) { in.Desired.Labels = map[string]string{"mine": "yes"} })
	require.NoError(t, plantest.Edit(w.Cluster, kube.StatefulSetKind, ns, "db", func(set *appsv1.StatefulSet) {
		set.Labels, set.Annotations["backup"] = map[string]string{"team": "data"}, "daily"
		set.OwnerReferences = append(set.OwnerReferences, metav1.OwnerReference{APIVersion: "v1", Kind: "ConfigMap", Name: "release", UID: "release"})
		set.Spec.MinReadySeconds, set.Spec.RevisionHistoryLimit, set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled = 5, ptr.To[int32](3), "Delete"
	}))
	old := w.settle().set()
	set := w.edit(storage("2Gi")).settle().requireCurrent().set()
	assert.NotEqual(t, old.UID, set.UID)
	old.Spec.VolumeClaimTemplates = set.Spec.VolumeClaimTemplates
	assert.Equal(t, old.Spec, set.Spec)
	assert.Equal(t, old.Labels, set.Labels)
	assert.Equal(t, old.Annotations, set.Annotations)
	assert.Equal(t, old.OwnerReferences, set.OwnerReferences)
	assert.Empty(t, w.status().OtherFields)

	w.options = nil
	assert.Equal(t, map[string]string{"team": "data"}, w.after(0).set().Labels)
}

// The keys are stored in clusters.
func TestStoredOtherFields(t *testing.T) {
	w := newWorld(t)
	require.NoError(t, w.Load(database()))
	in := w.input()
	in.Status.OtherFields = `{"labels":{"a":"1"},"annotations":{"b":"2"},"ownerReferences":[{"uid":"c"}],"minReadySeconds":4,
		"revisionHistoryLimit":5,"persistentVolumeClaimRetentionPolicy":{"whenScaled":"Delete"}}`
	result, err := statefulset.Plan(t.Context(), w, in)
	require.NoError(t, err)
	set := result.Plan.Steps[0].After.(*appsv1.StatefulSet)
	assert.Equal(t, "1 2 c 4 5 Delete\n", fmt.Sprintln(set.Labels["a"], set.Annotations["b"], set.OwnerReferences[1].UID,
		set.Spec.MinReadySeconds, *set.Spec.RevisionHistoryLimit, set.Spec.PersistentVolumeClaimRetentionPolicy.WhenScaled))
}

func TestEditsWhileTheSetIsGone(t *testing.T) {
	long(t)
	tests := map[string]struct {
		edits []edit
		tags  string
	}{
		"none":                            {tags: "1 1 1"},
		"a scale-in waits for its hook":   {edits: []edit{replicas(1)}, tags: "1 1 1"},
		"a template starts at the canary": {edits: []edit{image("2")}, tags: "1 1 2"},
		"a pause holds that":              {edits: []edit{image("2"), paused(true)}, tags: "1 1 1"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, database(), (&hook{wait: []string{"db-2"}}).beforeRemove, canary(rollout.Stage{NeedsApproval: true}))
			w.refuse = func(step plan.Step) error {
				if step.Verb == plan.Create {
					return apierrors.NewBadRequest("denied")
				}
				return nil
			}
			require.Nil(t, w.edit(storage("2Gi")).after(time.Minute).set())
			assert.Equal(t, "Available Progressing:WriteFailed Degraded:WriteFailed", w.holds())
			w.refuse = nil
			assert.Equal(t, tc.tags, w.edit(tc.edits...).after(time.Minute).tags())
			assert.Equal(t, "2Gi", w.templateSize())
		})
	}
}

func TestAnOwnerThatIsDeletedTakesWhatTheOldSetWouldHave(t *testing.T) {
	tests := map[string]struct {
		policy appsv1.PersistentVolumeClaimRetentionPolicyType
		// edits are made while the set is gone. It stays so unless it returns.
		edits   []edit
		returns bool
		claims  int
	}{
		"Retain, with no set":                {policy: "Retain", claims: 3},
		"Delete, with no set":                {policy: "Delete"},
		"Delete, with the new set":           {policy: "Delete", returns: true},
		"a turn to Retain, with no set":      {policy: "Delete", edits: []edit{whenDeleted("Retain")}, claims: 3},
		"a turn to Retain, with the new set": {policy: "Delete", edits: []edit{whenDeleted("Retain")}, returns: true, claims: 3},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			// The third claim has no pod.
			w := running(t, database(whenDeleted(tc.policy))).edit(replicas(2)).settle()
			w.refuse = func(step plan.Step) error {
				if step.Verb == plan.Create {
					return apierrors.NewBadRequest("denied")
				}
				return nil
			}
			require.Nil(t, w.edit(storage("2Gi")).after(time.Minute).set())
			require.Equal(t, "2 pods, 1 revisions, 3 claims", left(w.Cluster))
			if tc.returns {
				w.refuse = nil
			}
			require.Equal(t, tc.returns, w.edit(tc.edits...).after(time.Minute).set() != nil)
			require.NoError(t, w.Delete(w.db()))
			assert.Equal(t, fmt.Sprintf("0 pods, 0 revisions, %d claims", tc.claims), left(w.settle().Cluster))
		})
	}
}

func TestATurnToRetainKeepsTheClaimsOfASetThatCannotBeDeleted(t *testing.T) {
	w, claimsFail := running(t, database(whenDeleted("Delete"))), false
	w.refuse = func(step plan.Step) error {
		deletesSet := step.Verb == plan.Delete && step.Ref.GVK == kube.StatefulSetKind.GVK
		if deletesSet || claimsFail && step.Ref.GVK == kube.PersistentVolumeClaimKind.GVK {
			return apierrors.NewBadRequest("denied")
		}
		return nil
	}
	require.Contains(t, w.edit(storage("2Gi")).after(time.Minute).ownedByDatabase(), "data-db-0")

	// The set takes the policy, and the writes that follow are lost.
	claimsFail = true
	require.Contains(t, w.edit(whenDeleted("Retain")).after(time.Minute).ownedByDatabase(), "data-db-0")
	claimsFail = false
	w.after(10 * time.Minute)

	w.refuse = nil
	require.NoError(t, w.Delete(w.db()))
	assert.Equal(t, "0 pods, 0 revisions, 3 claims", left(w.settle().Cluster))
}

func TestAnOwnerReferenceOfTheAuthorsStays(t *testing.T) {
	w := running(t, database(whenDeleted("Delete")))
	ref := metav1.OwnerReference{APIVersion: "example.com/v1", Kind: "Database", Name: "db", UID: w.db().UID}
	require.NoError(t, plantest.Edit(w.Cluster, kube.PersistentVolumeClaimKind, ns, "data-db-0", func(claim *corev1.PersistentVolumeClaim) {
		claim.OwnerReferences = append(claim.OwnerReferences, ref)
	}))
	w.editPod("db-0", func(pod *corev1.Pod) { pod.OwnerReferences = append(pod.OwnerReferences, ref) })
	assert.ElementsMatch(t, []string{"data-db-0", "db-0"}, w.edit(storage("2Gi")).settle().requireCurrent().ownedByDatabase())
}

func TestAKeptClaimGrowsWhenItsMemberReturns(t *testing.T) {
	w := running(t, database()).edit(replicas(2)).settle().edit(storage("2Gi")).settle().requireCurrent()
	assert.Equal(t, []string{"2Gi", "2Gi", "1Gi"}, w.capacities())
	assert.Equal(t, []string{"2Gi", "2Gi", "2Gi"}, w.edit(replicas(3)).settle().requireCurrent().capacities())
}

func TestVolumesThatCannotChangeHoldNoUpdate(t *testing.T) {
	long(t)
	tests := map[string]struct {
		db          *Database
		edits       []edit
		reason, why string
	}{
		"the class does not expand": {database(class("fixed")), []edit{storage("2Gi")}, "ClaimNotExpandable", "allowVolumeExpansion"},
		"a smaller size":            {database(), []edit{storage("500Mi")}, "Immutable", "cannot shrink to 500Mi"},
		"another class":             {database(), []edit{storage("2Gi"), class("fixed")}, "Immutable", "spec.storageClassName"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := running(t, tc.db)
			uid := w.set().UID
			assert.Equal(t, "2 2 2", w.edit(append(tc.edits, image("2"))...).settle().tags())
			assert.Equal(t, tc.reason, w.condition(rollout.ConditionStalled).Reason)
			assert.Contains(t, w.condition(rollout.ConditionStalled).Message, tc.why)
			assert.Equal(t, uid, w.set().UID)
			assert.Equal(t, []string{"1Gi", "1Gi", "1Gi"}, w.capacities())

			w.edit(func(s *DatabaseSpec) { s.VolumeClaimTemplates = tc.db.Spec.VolumeClaimTemplates }).settle().requireCurrent()
		})
	}
}

func TestALabelOfAClaimTemplateIsReported(t *testing.T) {
	w := running(t, database()).edit(func(s *DatabaseSpec) { s.VolumeClaimTemplates[0].Labels = map[string]string{"version": "2"} })
	assert.Equal(t, []plan.Reason{rollout.ReasonClaimDiffers}, w.settle().requireCurrent().warnings())
}

func TestRemountAfter(t *testing.T) {
	long(t)
	w := newWorld(t, func(in *statefulset.Input) { in.RemountAfter = time.Hour })
	require.NoError(t, w.Load(database(class("files")), &storagev1.StorageClass{
		ObjectMeta: metav1.ObjectMeta{Name: "files"}, Provisioner: "example.com/disk", AllowVolumeExpansion: ptr.To(true),
		Parameters: map[string]string{"csi.storage.k8s.io/fstype": "ext4"},
	}))
	// No file system grows, even in a new pod.
	w.refuse = func(step plan.Step) error {
		if claim, ok := step.After.(*corev1.PersistentVolumeClaim); ok && claim.Status.Capacity.Storage().String() == "2Gi" {
			return apierrors.NewBadRequest("in use")
		}
		return nil
	}
	assert.Empty(t, w.settle().edit(storage("2Gi")).after(59*time.Minute).deleted())
	assert.Contains(t, w.waits(), rollout.ReasonFileSystemResizePending)
	assert.Empty(t, w.edit(paused(true)).after(time.Hour).edit(paused(false)).after(30*time.Second).deleted())
	assert.Equal(t, []string{"db-2", "db-1", "db-0"}, w.settle().deleted())
}
