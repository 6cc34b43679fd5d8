package collaset_test

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func (w *world) claim(id int) *corev1.PersistentVolumeClaim {
	return plantest.Get(w.Cluster, kube.PersistentVolumeClaimKind, namespace, w.pod(id).Spec.Volumes[0].PersistentVolumeClaim.ClaimName)
}

func (w *world) editClaim(id int, change func(*corev1.PersistentVolumeClaim)) *world {
	require.NoError(w.t, plantest.Edit(w.Cluster, kube.PersistentVolumeClaimKind, namespace, w.claim(id).Name, change))
	return w.settle()
}

func deleteSetWith(propagation metav1.DeletionPropagation) stage {
	return func(c *plantest.Cluster) error {
		step := kusion.CollaSetKind.Delete(plantest.Get(c, kusion.CollaSetKind, namespace, "web"))
		step.Propagation = propagation
		return c.Write(context.Background(), step).Err
	}
}

func (w *world) do(change stage) *world {
	require.NoError(w.t, change(w.Cluster))
	return w.settle()
}

func claimEdit(change func(*corev1.PersistentVolumeClaim)) setEdit {
	return func(s *kusion.CollaSet) { change(&s.Spec.VolumeClaimTemplates[0]) }
}

func class(name string) setEdit {
	return claimEdit(func(c *corev1.PersistentVolumeClaim) { c.Spec.StorageClassName = &name })
}

func noClaims(s *kusion.CollaSet) { s.Spec.VolumeClaimTemplates = nil }

func storageClass(name string, grows bool) *storagev1.StorageClass {
	return &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Provisioner: "example.com/disk", AllowVolumeExpansion: &grows}
}

func oneWithClaim(edits ...setEdit) []setEdit {
	return append([]setEdit{replicas(1), storage("1Gi")}, edits...)
}

func keepsClaim(do func(*world)) func(*testing.T, *world) {
	return func(t *testing.T, w *world) {
		before := w.claim(0).UID
		do(w)
		assert.Equal(t, before, w.claim(0).UID)
	}
}

func TestClaimRetention(t *testing.T) {
	one, whenScaled, whenDeleted := oneWithClaim(), oneWithClaim(deleteWhenScaled), oneWithClaim(deleteWhenDeleted)
	runScenarios(t, map[string]scenario{
		"the template's hash is the one that clusters have": {
			start: one,
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "55999b8fb9", w.claim(0).Labels[kusion.PvcTemplateHashLabelKey])
			},
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a claim survives a recreate": {
			start: whenScaled, then: keepsClaim(func(w *world) { w.edit(newArgs) }), wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a mounted claim is kept whatever its labels said": {
			start: whenScaled,
			then: keepsClaim(func(w *world) {
				w.editClaim(0, func(c *corev1.PersistentVolumeClaim) {
					c.Labels[kusion.PvcTemplateHashLabelKey], c.Labels[kusion.PvcTemplateLabelKey] = "other", "other"
				}).remove(w.pod(0))
			}),
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a scale-in keeps a claim for its ID, also through a new selector": {
			start: one, then: keepsClaim(func(w *world) { w.edit(replicas(0)).edit(replicas(1), byExpression) }), wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a replace and the template's removal keep claims": {
			start:    one,
			then:     func(_ *testing.T, w *world) { w.label(0, kusion.PodReplaceIndicationLabelKey).edit(noClaims) },
			wantPods: "1:v1", wantClaims: "0:1Gi 1:1Gi",
		},
		"whenScaled: Delete deletes on a scale-in": {start: whenScaled, then: func(_ *testing.T, w *world) { w.edit(replicas(0)) }},
		"whenScaled: Delete deletes when the template leaves": {
			start: whenScaled, then: func(_ *testing.T, w *world) { w.edit(noClaims) }, wantPods: "0:v1",
		},
		"whenScaled: Delete reaches the claims that were kept before": {
			start: one, then: func(_ *testing.T, w *world) { w.edit(replicas(0)).edit(deleteWhenScaled) },
		},
		"whenScaled: Delete gives a replacement new claims, also under an ID that was just freed": {
			start: whenScaled,
			then: func(t *testing.T, w *world) {
				before := w.claim(0).UID
				w.hold(0).label(0, kusion.PodReplaceIndicationLabelKey).label(1, kusion.PodReplaceIndicationLabelKey).letGo(0)
				assert.NotEqual(t, before, w.claim(0).UID)
			},
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"whenScaled: Delete spares a claim that another pod mounts": {
			start:      whenScaled,
			then:       func(_ *testing.T, w *world) { w.load(mounting(w.claim(0))).edit(replicas(0)) },
			wantClaims: "0:1Gi",
		},
		"the owner reference follows whenDeleted": {
			start: one,
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "0:1Gi^", w.edit(deleteWhenDeleted).claims())
				w.edit(func(s *kusion.CollaSet) { s.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy = nil }, paused(true))
			},
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"foreground deletion reaches no claim": {
			start: whenScaled, then: func(_ *testing.T, w *world) { w.do(deleteSetWith(metav1.DeletePropagationForeground)) }, wantClaims: "0:1Gi",
		},
		"whenDeleted: Delete deletes, also the claims of free IDs": {
			start: whenDeleted, then: func(_ *testing.T, w *world) { w.edit(replicas(2)).edit(replicas(1)).remove(w.set()) },
		},
		"whenDeleted: Delete spares a claim that another pod mounts": {
			start: whenDeleted, then: func(_ *testing.T, w *world) { w.load(mounting(w.claim(0))).remove(w.set()) }, wantClaims: "0:1Gi",
		},
		"whenDeleted: Delete yields to an orphaning deletion": {
			start:      whenDeleted,
			then:       func(_ *testing.T, w *world) { w.edit(replicas(0)).do(deleteSetWith(metav1.DeletePropagationOrphan)) },
			wantClaims: "0:1Gi",
		},
		"an invalid set lets go of the claims that it retains": {
			start: whenDeleted,
			then: func(t *testing.T, w *world) {
				after := w.set()
				after.Spec.HistoryLimit, after.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy = -1, nil
				require.NoError(t, w.Write(t.Context(), kusion.CollaSetKind.Patch(w.set(), after)).Err)
				w.settle()
			},
			wantPods: "0:v1", wantClaims: "0:1Gi", wantWaits: "Invalid",
		},
	})
}

func mounting(claim *corev1.PersistentVolumeClaim) *corev1.Pod {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "backup"}}
	pod.Spec.Containers = []corev1.Container{{Name: "copy", Image: "copy"}}
	pod.Spec.Volumes = []corev1.Volume{{Name: "from", VolumeSource: corev1.VolumeSource{
		PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim.Name},
	}}}
	return pod
}

func TestClaimAdoption(t *testing.T) {
	one := oneWithClaim()
	eager := func(edits ...setEdit) *kusion.CollaSet {
		return webSet(append(oneWithClaim(deleteWhenScaled, deleteWhenDeleted), edits...)...)
	}
	named := func(name string) setEdit { return func(s *kusion.CollaSet) { s.Name = name } }
	// leftAlone comes and goes with a set that would delete whatever it took up.
	leftAlone := func(edits ...setEdit) scenario {
		return scenario{start: one, wantClaims: "0:1Gi", then: func(t *testing.T, w *world) {
			before := w.claim(0)
			w.remove(w.set()).load(eager(edits...)).remove(eager(edits...))
			assert.Equal(t, before, plantest.Get(w.Cluster, kube.PersistentVolumeClaimKind, namespace, before.Name))
		}}
	}
	runScenarios(t, map[string]scenario{
		"a set of the same name takes up the claims": {
			start: one, then: keepsClaim(func(w *world) { w.remove(w.set()).load(eager()) }), wantPods: "0:v1", wantClaims: "0:1Gi^",
		},
		"also those that bear only Kuperator's labels": {
			start: one,
			then: keepsClaim(func(w *world) {
				name := w.claim(0).Name
				require.NoError(t, plantest.Edit(w.remove(w.set()).Cluster, kube.PersistentVolumeClaimKind, namespace, name, func(c *corev1.PersistentVolumeClaim) {
					c.Annotations = nil
					delete(c.Labels, kusion.PvcTemplateLabelKey)
				}))
				w.load(webSet(one...))
			}),
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"not a set of another name":        leftAlone(named("we")),
		"not one without claim templates":  leftAlone(noClaims),
		"not one with another template":    leftAlone(claimEdit(func(c *corev1.PersistentVolumeClaim) { c.Name = "logs" })),
		"not one that does not use the ID": leftAlone(replicas(0)),
		"after an orphaning deletion, an ID waits for the old pod and names it": {
			start: one,
			then: keepsClaim(func(w *world) {
				old := w.pod(0)
				assert.Empty(t, w.do(deleteSetWith(metav1.DeletePropagationOrphan)).load(webSet(one...)).pods())
				assert.Contains(t, w.waitFor("ClaimInUse").Message, old.Name)
				assert.Contains(t, w.condition(kusion.CollaSetScale).Message, old.Name)
				w.remove(old)
			}),
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"or takes the old pods back, each under its ID": {
			start: []setEdit{storage("1Gi")},
			then: func(t *testing.T, w *world) {
				names, claim := []string{w.pod(0).Name, w.pod(1).Name, w.pod(2).Name}, w.claim(2).UID
				w.do(deleteSetWith(metav1.DeletePropagationOrphan)).load(webSet(storage("1Gi"))).edit(toInclude(names...))
				assert.Equal(t, claim, w.claim(2).UID)
			},
			wantPods: threePods, wantClaims: "0:1Gi 1:1Gi 2:1Gi",
		},
		"a released pod keeps its claim from a successor": {
			start:      one,
			then:       func(_ *testing.T, w *world) { w.editPod(0, func(pod *corev1.Pod) { pod.Labels["app"] = "debug" }) },
			wantClaims: "0:1Gi", wantWaits: "ClaimInUse",
		},
		"an included pod's claim stays its ID's, whatever that had before": {
			start: one,
			then: func(t *testing.T, w *world) {
				pod, claim := w.pod(0).Name, w.claim(0).UID
				w.edit(toExclude(pod)).edit(replicas(0)).edit(replicas(1), toInclude(pod))
				assert.Equal(t, claim, w.remove(w.pod(0)).claim(0).UID)
			},
			wantPods: "0:v1", wantClaims: "0:1Gi 0:1Gi!",
		},
		"a pod is not included with another set's claim": {
			start: one,
			then: func(t *testing.T, w *world) {
				pod := mounting(w.claim(0))
				pod.Labels = map[string]string{"app": "web", kusion.ControlledByKusionStackLabelKey: "true"}
				w.load(pod, eager(named("other"), replicas(0), toInclude(pod.Name)))
				assert.Contains(t, w.waitFor("CannotInclude").Message, "belongs to CollaSet web")
			},
			wantPods: "0:v1", wantClaims: "0:1Gi", wantWaits: "CannotInclude",
		},
	})
}

func TestAnEditedClaimTemplateCostsNoClaimAndNoPod(t *testing.T) {
	tests := map[string]struct {
		edits                   []setEdit
		class                   string
		wantClaims, wantWarning string
	}{
		"a respelled size": {edits: []setEdit{claimSize("2147483648")}},
		"a default spelt out": {edits: []setEdit{claimEdit(func(c *corev1.PersistentVolumeClaim) {
			c.Spec.VolumeMode = ptr.To(corev1.PersistentVolumeFilesystem)
		})}},
		"a larger size":            {class: "grows", edits: []setEdit{claimSize("3Gi")}, wantClaims: "0:3Gi"},
		"a class that cannot grow": {class: "fixed", edits: []setEdit{claimSize("3Gi")}, wantWarning: "StorageClass fixed does not set allowVolumeExpansion"},
		"a class that is missing":  {class: "gone", edits: []setEdit{claimSize("3Gi")}, wantWarning: "StorageClass gone does not exist"},
		"no class":                 {edits: []setEdit{claimSize("3Gi")}, wantWarning: "it has no StorageClass"},
		"a smaller size":           {class: "grows", edits: []setEdit{claimSize("1Gi")}, wantWarning: "cannot shrink"},
		"another class":            {class: "fixed", edits: []setEdit{class("grows")}, wantWarning: "spec.storageClassName of the template data applies only to new claims"},
	}
	for name, tc := range tests {
		for _, upgrade := range []kusion.PodUpdateStrategyType{"InPlaceIfPossible", "InPlaceOnly", "Recreate", "Replace"} {
			t.Run(name+"/"+string(upgrade), func(t *testing.T) {
				w := newWorld(t, replicas(1), storage("2Gi"), class(tc.class), policy(upgrade), deleteWhenScaled)
				claim := w.load(storageClass("grows", true), storageClass("fixed", false)).claim(0).UID
				w.edit(tc.edits...)
				toPod := slices.DeleteFunc(w.report.Steps, func(r plantest.Record) bool { return r.Step.Ref.GVK != kube.PodKind.GVK })
				for _, record := range toPod {
					assert.Equal(t, plan.Reason("Relabelled"), record.Step.Reason)
				}
				assert.EqualValues(t, 1, w.set().Status.UpdatedAvailableReplicas)
				assert.Equal(t, cmp.Or(tc.wantClaims, "0:2Gi"), w.claims())
				if tc.wantWarning == "" {
					assert.Empty(t, w.warnings())
				} else {
					assert.Contains(t, w.warnings(), tc.wantWarning)
				}
				update := w.condition(kusion.CollaSetUpdate)
				assert.Equal(t, strings.Contains(tc.wantWarning, "StorageClass"), update.Status == corev1.ConditionFalse && strings.Contains(update.Message, tc.wantWarning))
				assert.Equal(t, claim, w.remove(w.pod(0)).claim(0).UID)
				w.assertRest()
			})
		}
	}
}

func TestClaimTemplateEdits(t *testing.T) {
	one := oneWithClaim()
	runScenarios(t, map[string]scenario{
		"labels and annotations come and go, and other people's stay": {
			start: one,
			then: func(t *testing.T, w *world) {
				w.editClaim(0, func(c *corev1.PersistentVolumeClaim) { c.Labels["team"] = "a" })
				w.edit(claimEdit(func(c *corev1.PersistentVolumeClaim) {
					c.Labels, c.Annotations = map[string]string{"backup": "daily", "app": "other"}, map[string]string{"note": "b"}
				}))
				assert.Subset(t, w.claim(0).Labels, map[string]string{"backup": "daily", "team": "a", "app": "web"})
				assert.Equal(t, "b", w.claim(0).Annotations["note"])
				w.edit(storage("1Gi"), newArgs)
				assert.Subset(t, w.claim(0).Labels, map[string]string{"team": "a", "app": "web"})
				assert.NotContains(t, w.claim(0).Labels, "backup")
				assert.NotContains(t, w.claim(0).Annotations, "note")
			},
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"with a new image, the pod is updated in place": {
			start: oneWithClaim(class("grows")),
			then: func(t *testing.T, w *world) {
				assert.Zero(t, w.load(storageClass("grows", true)).edit(claimSize("2Gi"), image("v2")).count(plan.Create, "Pod"))
			},
			wantPods: "0:v2", wantClaims: "0:2Gi",
		},
		"a claim grows once its class allows it": {
			start:    oneWithClaim(class("late")),
			then:     func(_ *testing.T, w *world) { w.edit(claimSize("2Gi")).load(storageClass("late", true)) },
			wantPods: "0:v1", wantClaims: "0:2Gi",
		},
		"a size that the driver gives up on is reported, and mended by a smaller one": {
			start: oneWithClaim(class("grows")),
			then: func(t *testing.T, w *world) {
				w.load(storageClass("grows", true))
				require.NoError(t, editSet(claimSize("2Ti"))(w.Cluster))
				w.planFrom(w).editClaim(0, func(c *corev1.PersistentVolumeClaim) {
					c.Status.AllocatedResources = c.Spec.Resources.Requests
					c.Status.AllocatedResourceStatuses = map[corev1.ResourceName]corev1.ClaimResourceStatus{"storage": corev1.PersistentVolumeClaimControllerResizeInfeasible}
				})
				assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, "cannot grow it to 2Ti")
				w.edit(claimSize("2Gi"))
			},
			wantPods: "0:v1", wantClaims: "0:2Gi",
		},
		"the partition holds back growth too": {
			start: oneWithClaim(class("grows"), replicas(2)),
			then: func(_ *testing.T, w *world) {
				w.load(storageClass("grows", true)).edit(claimSize("2Gi"), partition(1)).remove(w.pod(0))
			},
			wantPods: "0:v1 1:v1", wantClaims: "0:1Gi 1:2Gi", wantWaits: "Partition",
		},
		"deleting the claim and then its pod gives a new one, as the warning says": {
			start:    one,
			then:     func(_ *testing.T, w *world) { w.edit(storage("2Gi")).remove(w.claim(0)).remove(w.pod(0)) },
			wantPods: "0:v1", wantClaims: "0:2Gi",
		},
		"a replacement that is under way is not made again": {
			start: oneWithClaim(policy("Replace")),
			then: func(t *testing.T, w *world) {
				assert.Zero(t, w.edit(image("bad")).edit(storage("2Gi")).count(plan.Create, "Pod"))
				assert.Contains(t, w.condition(kusion.CollaSetUpdate).Message, "ImagePullBackOff", "which a claim that cannot grow does not hide")
			},
			wantPods: "0:v1 1:bad!", wantClaims: "0:1Gi 1:1Gi", wantWaits: "ClaimNotExpandable ReplacementUnavailable UpdatedPodNotReady",
		},
	})
}
