package collaset_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type stage = func(*plantest.Cluster) error

func loadSet(edits ...setEdit) stage {
	return func(c *plantest.Cluster) error {
		bystander := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "bystander", Labels: map[string]string{
			"app": "web", exploretest.Bystander: "true", kusion.PodInstanceIDLabelKey: "0",
		}}}
		return c.Load(webSet(edits...), bystander)
	}
}

func editSet(edits ...setEdit) stage {
	return func(c *plantest.Cluster) error {
		return plantest.Edit(c, kusion.CollaSetKind, namespace, "web", func(set *kusion.CollaSet) {
			for _, edit := range edits {
				edit(set)
			}
		})
	}
}

func TestExplore(t *testing.T) {
	// onPod is a stage that needs the name of the pod with an ID.
	onPod := func(id int, then func(name string) stage) stage {
		return func(c *plantest.Cluster) error { return then((&world{Cluster: c, t: t}).pod(id).Name)(c) }
	}
	lose := func(name string) stage {
		return func(c *plantest.Cluster) error { return c.Delete(plantest.Get(c, kube.PodKind, namespace, name)) }
	}
	takeBack := func(c *plantest.Cluster) error {
		orphans := slices.DeleteFunc(plantest.List(c, kube.PodKind, plan.Query{}), func(p *corev1.Pod) bool { return p.Labels[kusion.PodOrphanedIndicateLabelKey] == "" })
		return editSet(replicas(3), toInclude(orphans[0].Name))(c)
	}
	excludeByLabel := func(name string) stage {
		return func(c *plantest.Cluster) error {
			label := func(pod *corev1.Pod) { pod.Labels[kusion.PodExcludeIndicationLabelKey] = "true" }
			return errors.Join(plantest.Edit(c, kube.PodKind, namespace, name, label), editSet(replicas(1))(c))
		}
	}
	deleteSet := func(c *plantest.Cluster) error { return c.Delete(webSet()) }
	unbound := func(s *kusion.CollaSet) { s.Spec.Template.Spec.NodeName = "" }
	scenarios := map[string][]stage{
		"in place under a partition, and back": {
			loadSet(), editSet(image("v2"), partition(1)), editSet(partition(0), replicas(4)), editSet(image("v1"), replicas(2)), deleteSet,
		},
		"recreating, with claims": {
			loadSet(storage("1Gi")), editSet(image("v2"), newArgs), onPod(1, lose), editSet(storage("2Gi"), replicas(2)), deleteSet,
		},
		"sequenced names and retained claims": {
			loadSet(sequence, storage("1Gi"), retain), editSet(replicas(1), newArgs), editSet(replicas(3)), editSet(toDelete("web-1")), deleteSet,
		},
		"pods that vanish at once": {loadSet(unbound), editSet(image("v2"), newArgs), onPod(0, lose), editSet(replicas(1))},
		"replacing, with a bad image on the way": {
			loadSet(replicas(2), policy("Replace"), storage("1Gi")), editSet(image("bad")), editSet(image("v1")), editSet(image("bad")), editSet(image("v2")), deleteSet,
		},
		"excluding and including": {
			loadSet(storage("1Gi")), onPod(1, func(name string) stage { return editSet(replicas(2), toExclude(name)) }), takeBack,
		},
		"excluding by label, beside a scale-in": {loadSet(storage("1Gi")), onPod(2, excludeByLabel), editSet(replicas(2))},
	}
	for name, stages := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: webPlanners(), FailImage: "bad", StandIns: []plan.Planner{exploretest.Balancer{}}},
				Stages:  stages,
				Watch:   claimsOutliveTheirUse,
				State:   func(c *plantest.Cluster) string { return summary(&world{Cluster: c, t: t}) },
			})
		})
	}
}

// claimsOutliveTheirUse fails when a claim is deleted under Retain, or from under a pod.
func claimsOutliveTheirUse(c *plantest.Cluster) exploretest.Check {
	return func(record plantest.Record) error {
		if record.Step.Verb != plan.Delete || record.Step.Ref.GVK != kube.PersistentVolumeClaimKind.GVK {
			return nil
		}
		if set := plantest.Get(c, kusion.CollaSetKind, namespace, "web"); set != nil && set.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy != nil {
			return fmt.Errorf("%s was deleted under Retain", record.Step.Ref)
		}
		for _, pod := range plantest.List(c, kube.PodKind, plan.Query{}) {
			if len(pod.Spec.Volumes) > 0 && pod.Spec.Volumes[0].PersistentVolumeClaim.ClaimName == record.Step.Ref.Name {
				return fmt.Errorf("%s was deleted while %s mounted it", record.Step.Ref, pod.Name)
			}
		}
		return nil
	}
}

// summary leaves out which IDs the pods and claims have: that follows their health and timing.
func summary(w *world) string {
	withoutIDs := func(list string) string {
		var words []string
		for word := range strings.FieldsSeq(list) {
			words = append(words, word[strings.Index(word, ":")+1:])
		}
		return sortedWords(words)
	}
	text := fmt.Sprintf("pods %s\nclaims %s\n%d IDs\n%d objects", withoutIDs(w.pods()), withoutIDs(w.claims()), len(w.ids()), len(w.Objects("")))
	if set := w.set(); set != nil {
		set.Status.Conditions, set.Status.ObservedGeneration = nil, 0
		text += fmt.Sprintf("\n%+v", set.Status)
	}
	return text
}
