package collaset_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func (w *world) claim(id int) *corev1.PersistentVolumeClaim {
	return plantest.Get(w.Cluster, kube.PersistentVolumeClaimKind, namespace, w.pod(id).Spec.Volumes[0].PersistentVolumeClaim.ClaimName)
}

func TestClaims(t *testing.T) {
	one := []setEdit{replicas(1), storage("1Gi")}
	retained := []setEdit{replicas(1), storage("1Gi"), retain, byExpression}
	keepsClaim := func(do func(*world)) func(*testing.T, *world) {
		return func(t *testing.T, w *world) {
			before := w.claim(0).UID
			do(w)
			assert.Equal(t, before, w.claim(0).UID)
		}
	}
	runScenarios(t, map[string]scenario{
		"the template's hash is the one that clusters have": {
			start: one,
			then: func(t *testing.T, w *world) {
				assert.Equal(t, "55999b8fb9", w.claim(0).Labels[kusion.PvcTemplateHashLabelKey])
			},
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a claim survives a recreate": {
			start: one, then: keepsClaim(func(w *world) { w.edit(newArgs) }), wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a respelled size costs no volume": {
			start: one, then: keepsClaim(func(w *world) { w.edit(newArgs, storage("1073741824")).remove(w.pod(0)) }), wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a mounted claim is kept whatever its labels said": {
			start: one,
			then: keepsClaim(func(w *world) {
				require.NoError(t, plantest.Edit(w.Cluster, kube.PersistentVolumeClaimKind, namespace, w.claim(0).Name, func(c *corev1.PersistentVolumeClaim) {
					c.Labels[kusion.PvcTemplateHashLabelKey] = "other"
					delete(c.Labels, kusion.PvcTemplateLabelKey)
				}))
				w.settle().remove(w.pod(0))
			}),
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"a held-back pod comes back with its own claim": {
			start:    one,
			then:     keepsClaim(func(w *world) { w.edit(storage("2Gi"), partition(1)).remove(w.pod(0)) }),
			wantPods: "0:v1", wantClaims: "0:1Gi", wantWaits: "Partition",
		},
		"a changed template gives a new claim, and the old one goes": {
			start: one, then: func(_ *testing.T, w *world) { w.edit(storage("2Gi")) }, wantPods: "0:v1", wantClaims: "0:2Gi",
		},
		"a scale-in deletes claims": {start: one, then: func(_ *testing.T, w *world) { w.edit(replicas(0)) }},
		"a replace gives new claims, also under an ID that was just freed": {
			start: one,
			then: func(t *testing.T, w *world) {
				before := w.claim(0).UID
				w.hold(0).label(0, kusion.PodReplaceIndicationLabelKey).label(1, kusion.PodReplaceIndicationLabelKey).letGo(0)
				assert.NotEqual(t, before, w.claim(0).UID)
			},
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"Retain keeps a claim for its ID": {
			start: retained, then: keepsClaim(func(w *world) { w.edit(replicas(0)).edit(replicas(1)) }), wantPods: "0:v1", wantClaims: "0:1Gi",
		},
		"Retain keeps a claim for a rollback": {
			start: retained, then: keepsClaim(func(w *world) { w.edit(storage("2Gi")).edit(storage("1Gi")) }), wantPods: "0:v1", wantClaims: "0:1Gi 0:2Gi",
		},
		"Retain holds through a replace and the template's removal": {
			start: retained,
			then: func(_ *testing.T, w *world) {
				w.label(0, kusion.PodReplaceIndicationLabelKey).edit(func(s *kusion.CollaSet) { s.Spec.VolumeClaimTemplates = nil })
			},
			wantPods: "1:v1", wantClaims: "0:1Gi 1:1Gi",
		},
		"retained claims outlive the set, and only its namesake adopts them": {
			start: retained,
			then: keepsClaim(func(w *world) {
				assert.Equal(t, "0:1Gi!", w.remove(w.set()).claims())
				stranger := webSet(append(retained, func(s *kusion.CollaSet) { s.Name, s.Spec.Replicas = "stranger", nil })...)
				require.NoError(t, w.Load(stranger))
				assert.Equal(t, "0:1Gi!", w.settle().claims())
				require.NoError(t, w.Load(webSet(retained...)))
				assert.Zero(t, w.settle().count(plan.Create, "PersistentVolumeClaim"))
			}),
			wantPods: "0:v1", wantClaims: "0:1Gi",
		},
	})
}
