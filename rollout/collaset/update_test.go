package collaset_test

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const threeUpdated = "0:v2 1:v2 2:v2"

func (w *world) revisions() []*appsv1.ControllerRevision {
	return plantest.List(w.Cluster, kube.ControllerRevisionKind, plan.Query{})
}

func TestUpdate(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"an image changes in place, and the revision becomes current": {
			then: func(t *testing.T, w *world) {
				assert.Zero(t, w.edit(image("v2")).count(plan.Create, "Pod"))
				assert.Equal(t, w.set().Status.UpdatedRevision, w.set().Status.CurrentRevision)
				assert.Empty(t, w.pod(0).Annotations)
			},
			wantPods: threeUpdated,
		},
		"going between two tags of one digest waits for each container to start anew": {
			then: func(t *testing.T, w *world) {
				for restarts, tag := range []string{"retag", "v1"} {
					for _, record := range w.edit(image(tag)).report.Steps {
						if record.Step.Reason == "UpdateFinished" {
							assert.EqualValues(t, restarts+1, record.Step.Before.(*corev1.Pod).Status.ContainerStatuses[0].RestartCount)
						}
					}
					assert.EqualValues(t, 3, w.set().Status.UpdatedAvailableReplicas)
				}
			},
			wantPods: threePods,
		},
		"anything else recreates, under the same IDs": {
			then: func(t *testing.T, w *world) {
				assert.Equal(t, 3, w.edit(image("v2"), newArgs).count(plan.Create, "Pod"))
			},
			wantPods: threeUpdated,
		},
		"InPlaceOnly deletes nothing, and names the field": {
			start: []setEdit{policy("InPlaceOnly")},
			then: func(t *testing.T, w *world) {
				assert.Contains(t, w.edit(image("v2"), newArgs).condition(kusion.CollaSetUpdate).Message, "spec.containers[0].args")
			},
			wantPods: threePods, wantWaits: "UpdateFailed",
		},
		"the partition counts from replicas, not from the pods": {
			then:     func(_ *testing.T, w *world) { w.edit(image("v2"), replicas(5), partition(4)) },
			wantPods: threePods + " 3:v1 4:v2", wantWaits: "Partition",
		},
		"a partition above replicas holds all": {
			then:     func(_ *testing.T, w *world) { w.edit(image("v2"), partition(9)) },
			wantPods: threePods, wantWaits: "Partition",
		},
		"a pod that leaves the partition goes back in service": {
			then:     func(_ *testing.T, w *world) { w.hold(1).edit(image("v2"), partition(1)).edit(partition(3)) },
			wantPods: "0:v1 1:v1 2:v2", wantWaits: "Partition",
		},
		"a cancelled recreate takes back the notice of deletion": {
			then: func(t *testing.T, w *world) {
				assert.Contains(t, w.hold(2).edit(newArgs, partition(2)).pod(2).Labels, kusion.PodPreparingDeleteLabel)
				assert.NotContains(t, w.edit(partition(3)).pod(2).Labels, kusion.PodPreparingDeleteLabel)
			},
			wantPods: threePods, wantWaits: "Partition",
		},
		"a lost pod comes back on its own revision": {
			then: func(_ *testing.T, w *world) {
				w.edit(image("v2"), partition(2)).edit(image("v3"), partition(3)).remove(w.pod(2))
			},
			wantPods: "0:v1 1:v1 2:v2", wantWaits: "Partition",
		},
		"a bad image stalls the rollout, and going back recovers in place": {
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "ContainersRestarting Partition", w.edit(image("bad"), partition(2)).waits())
				assert.Zero(t, w.edit(image("v1"), partition(0)).count(plan.Create, "Pod"))
				assert.Len(t, w.revisions(), 2)
			},
			wantPods: threePods,
		},
		"byLabel updates the labelled pod, and takes the label off": {
			start: []setEdit{byLabel},
			then: func(t *testing.T, w *world) {
				w.edit(image("v2"), replicas(4)).label(1, kusion.CollaSetUpdateIndicateLabelKey)
				assert.NotContains(t, w.pod(1).Labels, kusion.CollaSetUpdateIndicateLabelKey)
			},
			wantPods: "0:v1 1:v2 2:v1 3:v1", wantWaits: "NotLabelled",
		},
		"byLabel recreates too": {
			start: []setEdit{byLabel},
			then: func(_ *testing.T, w *world) {
				w.edit(image("v2"), newArgs).label(1, kusion.CollaSetUpdateIndicateLabelKey)
			},
			wantPods: "0:v1 1:v2 2:v1", wantWaits: "NotLabelled",
		},
		"the delay is waited out between draining and updating": {
			start: []setEdit{func(s *kusion.CollaSet) { s.Spec.UpdateStrategy.OperationDelaySeconds = ptr.To[int32](10) }},
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "0:v1 1:v1 2:v1!", w.edit(image("v2")).advance(9*time.Second).pods())
				assert.Equal(t, "0:v1 1:v1! 2:v2", w.advance(time.Second).pods())
				w.advance(20 * time.Second)
			},
			wantPods: threeUpdated,
		},
		"a pod whose revision is gone is recreated": {
			then: func(t *testing.T, w *world) {
				old := w.revisions()[0]
				assert.Equal(t, 3, w.edit(image("v2"), partition(3)).remove(old).edit(partition(0)).count(plan.Create, "Pod"))
			},
			wantPods: threeUpdated,
		},
		"another encoding of the revision restarts nothing": {
			then: func(t *testing.T, w *world) {
				require.NoError(t, plantest.Edit(w.Cluster, kube.ControllerRevisionKind, namespace, w.revisions()[0].Name, func(r *appsv1.ControllerRevision) {
					r.Data.Raw = []byte(`{"spec":{"volumeClaimTemplates":[],"template":{"metadata":{"creationTimestamp":null,"labels":{"app":"web"}},
						"spec":{"nodeName":"node","containers":[{"name":"app","image":"v1"}]}}}}`)
				}))
				assert.Empty(t, w.settle().report.Steps)
			},
			wantPods: threePods,
		},
		"twenty revisions are kept by default, beside those in use": {
			start: []setEdit{partition(3)},
			then: func(t *testing.T, w *world) {
				for i := range 25 {
					w.edit(image(fmt.Sprint("next-", i)))
				}
				assert.Len(t, w.revisions(), 22)
				w.remove(w.pod(0))
			},
			wantPods: threePods, wantWaits: "Partition",
		},
	})
}

func TestReplace(t *testing.T) {
	one := []setEdit{replicas(1), policy("Replace")}
	runScenarios(t, map[string]scenario{
		"new pods get new IDs, and the old ones are free for the new revision": {
			start: []setEdit{policy("Replace")},
			then: func(t *testing.T, w *world) {
				w.edit(image("v2"))
				assert.Equal(t, []int{3, 4, 5}, w.ids())
				assert.NotContains(t, w.pod(3).Labels, kusion.PodReplacePairOriginName)
				w.edit(replicas(4))
			},
			wantPods: "0:v2 3:v2 4:v2 5:v2",
		},
		"a request that comes together with an update in place is not dropped": {
			start: []setEdit{replicas(1)},
			then: func(t *testing.T, w *world) {
				require.NoError(t, editSet(image("v2"))(w.Cluster))
				w.label(0, kusion.PodReplaceIndicationLabelKey)
			},
			wantPods: "1:v2",
		},
		"the origin serves while the new pod does not": {
			start:    one,
			then:     func(_ *testing.T, w *world) { w.edit(image("bad")) },
			wantPods: "0:v1 1:bad!", wantWaits: "ReplacementUnavailable UpdatedPodNotReady",
		},
		"a second change in the middle makes another new pod, once": {
			start: one,
			then: func(t *testing.T, w *world) {
				assert.Equal(t, 1, w.edit(image("bad")).edit(image("v3")).count(plan.Create, "Pod"))
			},
			wantPods: "1:v3",
		},
		"going back leaves the origin as it was": {
			start: one,
			then: func(t *testing.T, w *world) {
				before := w.pod(0)
				assert.Equal(t, before.Labels, w.edit(image("bad")).edit(image("v1")).pod(0).Labels)
				assert.Equal(t, []int{0}, w.ids())
			},
			wantPods: "0:v1",
		},
		"leaving the scope cancels": {
			start:    one,
			then:     func(_ *testing.T, w *world) { w.edit(image("bad")).edit(partition(1)) },
			wantPods: "0:v1", wantWaits: "Partition",
		},
		"a lost new pod is made again with its ID": {
			start: one,
			then: func(t *testing.T, w *world) {
				assert.Equal(t, 1, w.edit(image("bad")).remove(w.pod(1)).count(plan.Create, "Pod"))
			},
			wantPods: "0:v1 1:bad!", wantWaits: "ReplacementUnavailable UpdatedPodNotReady",
		},
		"a lost origin gets no successor": {
			start:    one,
			then:     func(_ *testing.T, w *world) { w.edit(image("bad")).remove(w.pod(0)) },
			wantPods: "1:bad!", wantWaits: "UpdatedPodNotReady",
		},
		"a scale-in takes both pods": {
			start: one,
			then:  func(t *testing.T, w *world) { assert.Empty(t, w.edit(image("bad")).edit(replicas(0)).ids()) },
		},
		"anyone's label, in the newer spelling, replaces at the pod's own revision": {
			start:    []setEdit{replicas(1), partition(1)},
			then:     func(_ *testing.T, w *world) { w.edit(image("v2")).label(0, kusion.CollaSetReplaceIndicationLabel) },
			wantPods: "1:v1", wantWaits: "Partition",
		},
		"an update turns a plain replace into a replacing update, under any policy": {
			start:    []setEdit{replicas(1), image("bad")},
			then:     func(_ *testing.T, w *world) { w.label(0, kusion.PodReplaceIndicationLabelKey).edit(image("v2")) },
			wantPods: "1:v2",
		},
		"a label on a pod that is due for an update replaces it, under any policy": {
			start: []setEdit{replicas(1)},
			then: func(_ *testing.T, w *world) {
				w.edit(paused(true), image("v2")).label(0, kusion.PodReplaceIndicationLabelKey).edit(paused(false))
			},
			wantPods: "1:v2",
		},
		"a lost new pod keeps its revision once the origin is going, whatever the scope": {
			start: one,
			then: func(_ *testing.T, w *world) {
				w.hold(0).edit(image("v2")).edit(partition(1)).remove(w.pod(1))
			},
			wantPods: "0:v1! 1:v2",
		},
		"a new pod names a terminating origin whose entry does not": {
			start: one,
			then: func(t *testing.T, w *world) {
				origin := w.editPod(0, linger).pod(0).Name
				w.edit(image("v2"))
				require.NoError(t, plantest.Edit(w.Cluster, kusion.ResourceContextKind, namespace, "web", func(c *kusion.ResourceContext) {
					delete(c.Spec.Contexts[0].Data, "PodName")
				}))
				assert.Equal(t, origin, w.remove(w.pod(1)).pod(1).Labels[kusion.PodReplacePairOriginName])
			},
			wantPods: "1:v2",
		},
		"an ended pair's label goes from a pod that is held for something else": {
			start: one,
			then: func(t *testing.T, w *world) {
				w.hold(0).edit(image("v2")).edit(policy("InPlaceOnly"), newArgs).letGo(0)
				assert.NotContains(t, w.pod(1).Labels, kusion.PodReplacePairOriginName)
			},
			wantPods: "1:v2", wantWaits: "UpdateFailed",
		},
		"taking the label off discards the new pod": {
			start: []setEdit{replicas(1), image("bad")},
			then: func(t *testing.T, w *world) {
				w.label(0, kusion.PodReplaceIndicationLabelKey).editPod(0, func(pod *corev1.Pod) { delete(pod.Labels, kusion.PodReplaceIndicationLabelKey) })
				assert.Equal(t, []int{0}, w.ids())
			},
			wantPods: "0:bad!",
		},
		"replacing the new pod waits for its origin to go": {
			start: one,
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "0:v1! 1:v2", w.hold(0).edit(image("v2")).label(1, kusion.PodReplaceIndicationLabelKey).pods())
				w.letGo(0)
			},
			wantPods: "0:v2",
		},
	})
}
