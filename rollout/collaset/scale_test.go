package collaset_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const threePods = "0:v1 1:v1 2:v1"

func noReplicas(s *kusion.CollaSet) { s.Spec.Replicas = nil }

func toDelete(names ...string) setEdit {
	return func(s *kusion.CollaSet) { s.Spec.ScaleStrategy.PodToDelete = names }
}

func toExclude(names ...string) setEdit {
	return func(s *kusion.CollaSet) { s.Spec.ScaleStrategy.PodToExclude = names }
}

func toInclude(names ...string) setEdit {
	return func(s *kusion.CollaSet) { s.Spec.ScaleStrategy.PodToInclude = names }
}

func TestScale(t *testing.T) {
	runScenarios(t, map[string]scenario{
		"a new set gets pods and a full status": {
			then: func(t *testing.T, w *world) {
				status := w.set().Status
				assert.Equal(t, "Scaled Updated", status.Conditions[0].Reason+" "+status.Conditions[1].Reason)
				status.Conditions = nil
				// The revision's name is stored in clusters, and must never change.
				assert.Equal(t, kusion.CollaSetStatus{
					ObservedGeneration: 1, CurrentRevision: "web-796cbcc6c4", UpdatedRevision: "web-796cbcc6c4",
					Replicas: 3, ScheduledReplicas: 3, ReadyReplicas: 3, AvailableReplicas: 3,
					UpdatedReplicas: 3, UpdatedReadyReplicas: 3, UpdatedAvailableReplicas: 3, Selector: "app=web",
				}, status)
			},
			wantPods: threePods,
		},
		"a scale-in by one drains one pod, however health then changes": {
			then: func(_ *testing.T, w *world) {
				w.hold(0, 1, 2).edit(replicas(2)).editPod(0, func(pod *corev1.Pod) { pod.Status.ContainerStatuses[0].RestartCount = 9 })
			},
			wantPods: "0:v1 1:v1 2:v1!",
		},
		"a cancelled scale-in puts its pods back in service": {
			then:     func(_ *testing.T, w *world) { w.hold(1, 2).edit(replicas(1)).edit(replicas(2)) },
			wantPods: "0:v1 1:v1 2:v1!",
		},
		"a victim that is past saving keeps its place until it is gone": {
			then: func(t *testing.T, w *world) {
				victim := w.editPod(2, linger).pod(2).Name
				assert.Empty(t, w.edit(replicas(2)).waits())
				assert.Equal(t, "0:v1 1:v1", w.edit(replicas(3)).pods())
				assert.Equal(t, "Terminating", w.waits())
				require.NoError(t, plantest.Edit(w.Cluster, kube.PodKind, namespace, victim, func(pod *corev1.Pod) { pod.Finalizers = nil }))
				w.settle()
			},
			wantPods: threePods,
		},
		"a pod labelled for deletion goes even without the control label": {
			then: func(t *testing.T, w *world) {
				w.editPod(1, func(pod *corev1.Pod) { delete(pod.Labels, kusion.ControlledByKusionStackLabelKey) })
				assert.Equal(t, 1, w.label(1, kusion.PodDeletionIndicationLabelKey).count(plan.Create, "Pod"))
			},
			wantPods: threePods,
		},
		"a scale-in displaces an update": {
			then:     func(_ *testing.T, w *world) { w.hold(2).edit(image("v2")).edit(replicas(2)).letGo(2) },
			wantPods: "0:v2 1:v2",
		},
		"the delay holds a drained victim": {
			start: []setEdit{func(s *kusion.CollaSet) { s.Spec.ScaleStrategy.OperationDelaySeconds = ptr.To[int32](30) }},
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "Delay", w.edit(replicas(2)).advance(29*time.Second).waits())
				w.advance(time.Second)
			},
			wantPods: "0:v1 1:v1",
		},
		"the lowest free ID is taken again": {
			then:     func(_ *testing.T, w *world) { w.edit(replicas(2), toDelete(w.pod(0).Name)).edit(replicas(4)) },
			wantPods: threePods + " 3:v1",
		},
		"unsetting replicas keeps the pods, and writes their number": {
			then: func(t *testing.T, w *world) {
				assert.Zero(t, w.edit(noReplicas).count(plan.Delete, "Pod"))
				assert.Equal(t, ptr.To[int32](3), w.set().Spec.Replicas)
			},
			wantPods: threePods,
		},
		"unsetting replicas keeps the place of a lost pod, whatever the cache holds": {
			then: func(t *testing.T, w *world) {
				require.NoError(t, errors.Join(w.Delete(w.pod(1)), editSet(noReplicas)(w.Cluster)))
				w.planFrom(exploretest.OldView(exploretest.OldView(w, "Pod"), "ResourceContext")).settle()
			},
			wantPods: threePods,
		},
		"a new set without replicas has no pod": {start: []setEdit{noReplicas}},
		"no replicas leave no context": {
			then: func(t *testing.T, w *world) {
				assert.Nil(t, plantest.Get(w.edit(replicas(0)).Cluster, kusion.ResourceContextKind, namespace, "web"))
			},
		},
		"other owners' entries and unknown keys stay": {
			then: func(t *testing.T, w *world) {
				theirs := kusion.ContextDetail{ID: 3, Data: map[string]string{"Owner": "other"}}
				require.NoError(t, plantest.Edit(w.Cluster, kusion.ResourceContextKind, namespace, "web", func(c *kusion.ResourceContext) {
					c.Spec.Contexts[0].Put("Zone", "east")
					c.Spec.Contexts = append(c.Spec.Contexts, theirs)
				}))
				w.edit(replicas(4), image("v2"))
				entries := plantest.Get(w.Cluster, kusion.ResourceContextKind, namespace, "web").Spec.Contexts
				assert.True(t, entries[0].Contains("Zone", "east"))
				assert.Equal(t, theirs, entries[3])
			},
			wantPods: "0:v2 1:v2 2:v2 4:v2",
		},
		"a lost context is rebuilt from the pods": {
			then: func(t *testing.T, w *world) {
				w.remove(plantest.Get(w.Cluster, kusion.ResourceContextKind, namespace, "web"))
				assert.Equal(t, []int{0, 1, 2}, w.ids())
				assert.Zero(t, w.count(plan.Create, "Pod"))
			},
			wantPods: threePods,
		},
		"a second pod with an ID gets another": {
			then: func(t *testing.T, w *world) {
				twin := w.pod(1)
				twin.Name, twin.UID = "twin", ""
				require.NoError(t, w.Load(twin))
				assert.Equal(t, "twin", w.edit(replicas(4)).pod(3).Name)
			},
			wantPods: threePods + " 3:v1",
		},
		"a Failed pod is succeeded, also under its own name": {
			start: []setEdit{sequence},
			then: func(t *testing.T, w *world) {
				failed := w.pod(1)
				w.editPod(1, func(pod *corev1.Pod) { pod.Status.Phase = corev1.PodFailed })
				assert.NotEqual(t, failed.UID, w.pod(1).UID)
				assert.Equal(t, "web-1 web-1", w.pod(1).Name+" "+w.pod(1).Spec.Hostname)
			},
			wantPods: threePods,
		},
		"a terminating pod is succeeded at once": {
			then:     func(_ *testing.T, w *world) { w.hold(1).remove(w.pod(1)) },
			wantPods: threePods,
		},
		"a terminating pod with claims is waited for": {
			start:    []setEdit{replicas(1), storage("1Gi")},
			then:     func(_ *testing.T, w *world) { w.hold(0).remove(w.pod(0)) },
			wantPods: "", wantClaims: "0:1Gi", wantWaits: "Terminating",
		},
		"podToDelete deletes a sequenced pod once": {
			start: []setEdit{sequence},
			then: func(t *testing.T, w *world) {
				assert.Equal(t, 1, w.edit(toDelete("web-1", "nobody")).count(plan.Create, "Pod"))
				assert.Empty(t, w.set().Spec.ScaleStrategy.PodToDelete)
			},
			wantPods: threePods,
		},
		"a released pod keeps a sequenced name taken": {
			start:    []setEdit{sequence},
			then:     func(_ *testing.T, w *world) { w.editPod(1, func(pod *corev1.Pod) { pod.Labels["app"] = "debug" }) },
			wantPods: "0:v1 2:v1", wantWaits: "NameTaken",
		},
		"an excluded pod leaves with its claims, and comes back, under any selector": {
			start: []setEdit{byExpression, storage("1Gi")},
			then: func(t *testing.T, w *world) {
				name := w.pod(1).Name
				assert.Equal(t, "0:1Gi 1:1Gi! 2:1Gi", w.edit(replicas(2), toExclude(name)).claims())
				assert.Equal(t, []int{0, 2}, w.ids())
				assert.Equal(t, name, w.edit(replicas(3), toInclude(name)).pod(1).Name)
				assert.Empty(t, append(w.set().Spec.ScaleStrategy.PodToExclude, w.set().Spec.ScaleStrategy.PodToInclude...))
			},
			wantPods: threePods, wantClaims: "0:1Gi 1:1Gi 2:1Gi",
		},
		"an excluded pod is made up for, with a new claim": {
			start:    []setEdit{storage("1Gi")},
			then:     func(_ *testing.T, w *world) { w.label(1, kusion.PodExcludeIndicationLabelKey) },
			wantPods: threePods, wantClaims: "0:1Gi 1:1Gi 1:1Gi! 2:1Gi",
		},
		"an include that cannot be done stays listed": {
			then: func(t *testing.T, w *world) {
				assert.Len(t, w.edit(toInclude("nobody")).set().Spec.ScaleStrategy.PodToInclude, 1)
			},
			wantPods: threePods, wantWaits: "CannotInclude",
		},
		"a paused set creates and deletes nothing": {
			then:     func(_ *testing.T, w *world) { w.edit(paused(true), replicas(5), image("v2")).remove(w.pod(0)) },
			wantPods: "1:v1 2:v1", wantWaits: "Paused",
		},
		"pausing cancels what was only begun": {
			then:     func(_ *testing.T, w *world) { w.hold(0, 1, 2).edit(replicas(2), image("v2")).edit(paused(true)) },
			wantPods: threePods, wantWaits: "Paused",
		},
		"more replicas than a context can hold are refused at once": {
			then:     func(_ *testing.T, w *world) { w.edit(replicas(2_000_000_000)) },
			wantPods: threePods, wantWaits: "TooLarge",
		},
		"marks that a full context cannot hold are reported, and not sent": {
			then: func(t *testing.T, w *world) {
				require.NoError(t, plantest.Edit(w.Cluster, kusion.ResourceContextKind, namespace, "web", func(c *kusion.ResourceContext) {
					c.Spec.Contexts = append(c.Spec.Contexts, kusion.ContextDetail{ID: 9, Data: map[string]string{"Owner": strings.Repeat("x", 1520<<10)}})
				}))
				assert.Contains(t, w.edit(replicas(1)).condition(kusion.CollaSetScale).Message, "1.5 MiB")
			},
			wantPods: threePods, wantWaits: "TooLarge",
		},
		"deleting the set drains its pods, and leaves nothing": {
			start: []setEdit{storage("1Gi"), deleteWhenDeleted},
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "1:v1!", w.hold(1).edit(paused(true)).remove(w.set()).pods())
				assert.Empty(t, w.letGo(1).Objects(""))
			},
		},
		"an orphaning deletion leaves the pods in service": {
			then: func(t *testing.T, w *world) {
				step := kusion.CollaSetKind.Delete(w.set())
				step.Propagation = metav1.DeletePropagationOrphan
				require.NoError(t, w.Write(t.Context(), step).Err)
				assert.Len(t, plantest.List(w.settle().Cluster, kube.PodKind, plan.Query{}), 3)
				assert.Nil(t, w.set())
				assert.Empty(t, w.ids())
			},
		},
		"also one that was being drained, if the garbage collector comes first": {
			then: func(t *testing.T, w *world) {
				name := w.hold(2).edit(image("v2")).pod(2).Name
				for _, pod := range w.livePods(nil) {
					require.NoError(t, plantest.Edit(w.Cluster, kube.PodKind, namespace, pod.Name, func(p *corev1.Pod) { p.OwnerReferences = nil }))
				}
				w.do(deleteSetWith(metav1.DeletePropagationOrphan))
				assert.Contains(t, plantest.Get(w.Cluster, kube.PodKind, namespace, name).Labels, kusion.PodServiceAvailableLabel)
			},
		},
		"a set that vanishes without its finalizer frees its IDs": {
			then: func(t *testing.T, w *world) {
				require.NoError(t, plantest.Edit(w.Cluster, kusion.CollaSetKind, namespace, "web", func(s *kusion.CollaSet) { s.Finalizers = nil }))
				assert.Empty(t, w.remove(w.set()).Objects(""))
			},
		},
		"an invalid set that is stored anyway is held, and left as it is": {
			then: func(t *testing.T, w *world) {
				after := w.set()
				after.Spec.Replicas = ptr.To[int32](-1)
				require.NoError(t, w.Write(t.Context(), kusion.CollaSetKind.Patch(w.set(), after)).Err)
				assert.Contains(t, w.settle().condition(kusion.CollaSetScale).Message, "spec.replicas")
				assert.EqualValues(t, 2, w.set().Status.ObservedGeneration)
			},
			wantPods: threePods, wantWaits: "Invalid",
		},
	})
}

func TestRefusedTemplateIsReportedAndMended(t *testing.T) {
	w := newWorld(t, replicas(0), image("banned"))
	w.intercept = func(step plan.Step) error {
		if pod, ok := step.After.(*corev1.Pod); ok && step.Verb == plan.Create && pod.Spec.Containers[0].Image == "banned" {
			return apierrors.NewForbidden(corev1.Resource("pods"), pod.Name, errors.New("not this image"))
		}
		return nil
	}
	w.edit(replicas(2), partition(2))
	w.advance(time.Minute)
	scale := w.condition(kusion.CollaSetScale)
	assert.Equal(t, "False ScaleOutFailed", string(scale.Status)+" "+scale.Reason)
	assert.Contains(t, scale.Message, "not this image")
	assert.Zero(t, w.advance(time.Hour).count(plan.Status, "CollaSet"), "retries rewrite the status")

	assert.Equal(t, "0:v2 1:v2", w.edit(image("v2")).pods())
	assert.Equal(t, corev1.ConditionTrue, w.condition(kusion.CollaSetScale).Status)
}

func TestLongNamesFit(t *testing.T) {
	for name, naming := range map[string]setEdit{"random": replicas(3), "sequenced": sequence} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, naming, func(s *kusion.CollaSet) { s.Name = strings.Repeat("long.", 30) + "web" })
			assert.Equal(t, threePods, w.pods())
			assert.LessOrEqual(t, len(w.pod(0).Name), 63)
		})
	}
}

func TestAnOldViewDoesNotScaleInAnExcludedPod(t *testing.T) {
	for name, byLabel := range map[string]bool{"it lacks a listed pod": false, "it lacks the pod's label": true} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, storage("1Gi"))
			// Of equal pods, the one with the highest ID is scaled in.
			pod, cached := w.pod(2), []plan.Object{w.pod(0), w.pod(1)}
			request := toExclude(pod.Name)
			if byLabel {
				request, cached = toExclude(), append(cached, pod)
				require.NoError(t, plantest.Edit(w.Cluster, kube.PodKind, namespace, pod.Name, func(p *corev1.Pod) { p.Labels[kusion.PodExcludeIndicationLabelKey] = "true" }))
			}
			require.NoError(t, editSet(replicas(2), request)(w.Cluster))
			p, err := collaset.Planner{}.Plan(t.Context(), exploretest.OldView(w, "Pod", cached...), plan.Request{Ref: kusion.CollaSetKind.Ref(namespace, "web"), Now: w.Now()})
			require.NoError(t, err)
			plan.Execute(t.Context(), w, p)

			assert.Equal(t, "0:1Gi 1:1Gi 2:1Gi!", w.settle().claims())
			left := plantest.Get(w.Cluster, kube.PodKind, namespace, pod.Name)
			require.NotNil(t, left)
			assert.Empty(t, left.OwnerReferences)
			assert.Equal(t, []int{0, 1}, w.ids())
		})
	}
}
