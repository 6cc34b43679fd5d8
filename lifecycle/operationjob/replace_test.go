package operationjob_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const replaceWeb0 = `{action: Replace, targets: [{name: web-0}]}`

func TestReplaceFailsOnlyTheBadTargets(t *testing.T) {
	w := newWorld(t, plantest.Options{}, webSet("app"), pod("plain"))
	w.add(job("j", `{action: Replace, targets: [{name: plain}, {name: web-0}, {name: absent}], operationDelaySeconds: 10}`))
	assert.Equal(t, "Processing: Failed NotReplaceable, Processing, Failed PodNotFound", w.progress("j"))
	assert.Empty(t, w.pod("web-0").Finalizers)

	w.wait(10 * time.Second)
	assert.Equal(t, "Failed: Failed NotReplaceable, Succeeded ReplacedByNewPod, Failed PodNotFound", w.progress("j"))
	assert.Equal(t, []string{"plain", "web-1", "web-2"}, w.podNames())
	details := w.job("j").Status.TargetDetails
	assert.Equal(t, &kusion.ErrorReasonMessage{Reason: details[0].Reason, Message: details[0].Message}, details[0].Error)
	assert.Equal(t, "web-2", details[1].Message)
	assert.Equal(t, map[string]string{"NewPod": "web-2"}, details[1].ExtraInfo)
}

func TestReplaceNeedsTheNewPodToServe(t *testing.T) {
	w := newWorld(t, plantest.Options{}, webSet("broken"))
	w.add(job("j", replaceWeb0))
	w.remove(w.pod("web-0"))
	assert.Nil(t, w.pod("web-0"), "the finalizer lets go")
	assert.Equal(t, "Processing: Processing ReplacedByNewPod", w.progress("j"))
	assert.Equal(t, []plan.Reason{operationjob.ReasonNotAvailable}, waits(w.wait(time.Hour)))

	w.editPod("web-2", func(pod *corev1.Pod) { pod.Spec.Containers[0].Image = "app" })
	assert.Equal(t, "Succeeded: Succeeded ReplacedByNewPod", w.progress("j"))
}

func TestReplaceLetsGoOfAPodWithNoReplacement(t *testing.T) {
	w := newWorld(t, plantest.Options{}, webSet("app"))
	require.NoError(t, plantest.Edit(w.Cluster, kusion.CollaSetKind, namespace, "web", func(set *kusion.CollaSet) { set.Spec.Paused = true }))
	w.add(job("j", replaceWeb0))
	require.NotEmpty(t, w.pod("web-0").Finalizers)
	w.remove(w.pod("web-0"))
	assert.Nil(t, w.pod("web-0"))
	assert.Equal(t, "Failed: Failed PodNotFound", w.progress("j"))
}

func TestReplaceWaitsForTheNewHalfOfAPair(t *testing.T) {
	w := newWorld(t, plantest.Options{}, webSet("broken"))
	w.add(job("j", replaceWeb0))
	assert.Contains(t, waits(w.add(job("k", `{action: Replace, targets: [{name: web-2}]}`))), operationjob.ReasonPodBusy)
	assert.Empty(t, w.pod("web-2").Finalizers)
}

func TestReleaseTakesOffOnlyWhatNobodyElseWants(t *testing.T) {
	w := newWorld(t, plantest.Options{}, webSet("broken"))
	before := w.pod("web-0").ObjectMeta
	w.add(job("j", `{action: Replace, targets: [{name: web-0}], activeDeadlineSeconds: 5}`), job("k", replaceWeb0))
	pair := w.pod("web-2").UID
	w.wait(time.Minute)
	assert.Equal(t, "Failed: Failed DeadlineExceeded", w.progress("j"))
	assert.Equal(t, pair, w.pod("web-2").UID, "the other job goes on undisturbed")

	w.remove(w.job("k"))
	assert.Equal(t, []string{"web-0", "web-1"}, w.podNames())
	assert.Equal(t, before.Labels, w.pod("web-0").Labels)
	assert.Empty(t, w.pod("web-0").Finalizers)

	w.editPod("web-0", func(pod *corev1.Pod) { pod.Labels[kusion.CollaSetReplaceIndicationLabel] = "mine" })
	w.add(job("l", replaceWeb0))
	w.remove(w.job("l"))
	assert.Equal(t, "mine", w.pod("web-0").Labels[kusion.CollaSetReplaceIndicationLabel])
	assert.Empty(t, w.pod("web-0").Finalizers)
	assert.Empty(t, w.pod("web-0").Annotations)
}
