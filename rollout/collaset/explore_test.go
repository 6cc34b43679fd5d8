package collaset_test

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type stage = func(*plantest.Cluster) error

func loadSet(edits ...setEdit) stage {
	return func(c *plantest.Cluster) error {
		bystander := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "bystander", Labels: map[string]string{
			"app": "web", exploretest.Bystander: "true", kusion.PodInstanceIDLabelKey: "0",
		}}}
		return c.Load(webSet(edits...), bystander, storageClass("grows", true))
	}
}

func loadObject(obj plan.Object) stage {
	return func(c *plantest.Cluster) error { return c.Load(obj.DeepCopyObject().(plan.Object)) }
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
	loadAgain := func(edits ...setEdit) stage {
		return func(c *plantest.Cluster) error { return c.Load(webSet(edits...)) }
	}
	keepClaims := func(s *kusion.CollaSet) { s.Spec.ScaleStrategy.PersistentVolumeClaimRetentionPolicy = nil }
	unbound := func(s *kusion.CollaSet) { s.Spec.Template.Spec.NodeName = "" }
	twoAtATime := budgetRule("2")
	twoAtATime.Spec.Selector = selecting(kusion.ControlledByKusionStackLabelKey, "true")
	scenarios := map[string][]stage{
		"in place under a partition, and back": {
			loadSet(), editSet(image("v2"), partition(1)), editSet(partition(0), replicas(4)), editSet(image("v1"), replicas(2)), deleteSet,
		},
		"recreating, with claims": {
			loadSet(storage("1Gi"), deleteWhenScaled, deleteWhenDeleted), editSet(image("v2"), newArgs), onPod(1, lose), editSet(storage("2Gi"), replicas(2)), deleteSet,
		},
		"sequenced names and retained claims": {
			loadSet(sequence, storage("1Gi")), editSet(replicas(1), newArgs), editSet(replicas(3)), editSet(toDelete("web-1")), deleteSet,
		},
		"pods that vanish at once": {loadSet(unbound), editSet(image("v2"), newArgs), onPod(0, lose), editSet(replicas(1))},
		"replacing, with a bad image on the way": {
			loadSet(replicas(2), policy("Replace"), storage("1Gi"), deleteWhenScaled), editSet(image("bad")), editSet(image("v1")), editSet(image("bad")), editSet(image("v2")), deleteSet,
		},
		"excluding and including": {
			loadSet(storage("1Gi")), onPod(1, func(name string) stage { return editSet(replicas(2), toExclude(name)) }), takeBack,
		},
		"excluding by label, beside a scale-in": {loadSet(storage("1Gi")), onPod(2, excludeByLabel), editSet(replicas(2))},
		"growing claims, and handing them to the next set": {
			loadSet(replicas(2), storage("1Gi"), class("grows"), deleteWhenDeleted), editSet(claimSize("2Gi"), keepClaims), editSet(noReplicas),
			deleteSetWith(metav1.DeletePropagationForeground), loadAgain(replicas(1), storage("2Gi"), deleteWhenScaled),
			deleteSetWith(metav1.DeletePropagationOrphan), loadAgain(replicas(2), storage("2Gi")),
		},
		"a bad image under the default budget": {loadSet(replicas(8)), editSet(image("bad")), editSet(image("v2"), newArgs)},
		"a bad image, undone under a partition and then mended by replacing": {
			loadSet(), editSet(image("bad"), partition(2)), editSet(image("v1")), editSet(image("bad")), editSet(image("v2"), partition(0), policy("Replace")),
		},
		"resizing in service, with an image, and into another class": {
			loadSet(cpu("1")), editSet(cpu("2"), partition(1)), editSet(cpu("3"), partition(0), meanwhile("less CPU")),
			editSet(cpu("2"), image("v2"), meanwhile("a scale-in")), editSet(cpuLimit("3")), editSet(noResources),
		},
		"resizing with restarts": {
			loadSet(cpu("1"), restartsForCPU), editSet(cpu("2")), editSet(cpu("3"), image("v2"), meanwhile("less CPU")), editSet(cpu("2"), meanwhile("a new policy")),
		},
		"resizing beyond the node, which takes new pods": {
			loadSet(replicas(2), cpu("1"), storage("1Gi")), loadObject(nodeWithCPU("4")), editSet(cpu("8")), editSet(cpu("500m")),
		},
		"resizing beyond the node, in place only": {
			loadSet(replicas(2), cpu("1"), restartsForCPU, policy("InPlaceOnly")), loadObject(nodeWithCPU("4")), editSet(cpu("8")), editSet(cpu("500m")),
		},
		"replacing as a rule allows": {
			loadSet(replicas(4), policy("Replace")), loadObject(twoAtATime), editSet(image("bad")), editSet(image("v2"), meanwhile("a new image")),
		},
		"edits in mid-rollout, in place": {
			loadSet(replicas(4), storage("1Gi"), class("grows")),
			editSet(image("v2"), meanwhile("a new image")), editSet(image("v2"), meanwhile("a larger size")),
			editSet(image("v4"), meanwhile("a scale-in")), editSet(image("v5"), meanwhile("a rollback")),
		},
		"edits in mid-rollout, recreating": {
			loadSet(replicas(4), storage("1Gi"), class("grows"), policy("Recreate"), deleteWhenScaled),
			editSet(image("v2"), meanwhile("a larger size")), editSet(image("v4"), meanwhile("no replicas")),
			editSet(image("v5"), meanwhile("a scale-in")), editSet(image("v6"), meanwhile("a rollback")),
		},
		"edits in mid-rollout, replacing": {
			loadSet(policy("Replace"), storage("1Gi"), deleteWhenScaled),
			editSet(image("v2"), meanwhile("a new image")), editSet(image("v4"), meanwhile("no replicas")), editSet(image("v5"), meanwhile("a new policy")),
		},
	}
	for name, stages := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: webPlanners(), FailImage: "bad", StandIns: []plan.Planner{exploretest.Balancer{}, editor{}}},
				Stages:  stages,
				Watch: func(c *plantest.Cluster) exploretest.Check {
					updates, pairs := defaultBudgetHolds(c), pairsAreBounded(c)
					return func(record plantest.Record) error { return errors.Join(updates(record), pairs(record)) }
				},
				State: func(c *plantest.Cluster) string { return summary(&world{Cluster: c, t: t}) },
			})
		})
	}
}

// laterEdits are what [meanwhile] can ask for.
var laterEdits = map[string]setEdit{
	"a new image": image("v3"), "a rollback": image("v1"), "a larger size": claimSize("2Gi"),
	"a scale-in": replicas(2), "no replicas": noReplicas, "a new policy": policy("Recreate"), "less CPU": cpu("1"),
}

// meanwhile has the [editor] make one of the laterEdits once the rollout has reached a pod.
func meanwhile(edit string) setEdit {
	return func(s *kusion.CollaSet) { s.Annotations = map[string]string{"meanwhile": edit} }
}

// editor plays a person who does not wait for a rollout to end.
type editor struct{}

func (editor) Info() plan.Info {
	return plan.Info{
		Name: "editor", For: []plan.KindInfo{kusion.CollaSetKind.KindInfo},
		Reads: []plan.KindInfo{kube.PodKind.KindInfo}, Writes: []plan.Access{kusion.CollaSetKind.Allow(plan.Patch)},
	}
}

func (editor) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	set, found, err := kusion.CollaSetKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if !found {
		return p, err
	}
	reached, err := kube.PodKind.List(ctx, r, plan.Query{Labels: labels.SelectorFromSet(labels.Set{appsv1.ControllerRevisionHashLabelKey: set.Status.UpdatedRevision})})
	if set.Annotations["meanwhile"] != "" && set.Status.ObservedGeneration == set.Generation && len(reached) > 0 {
		after := set.DeepCopy()
		laterEdits[set.Annotations["meanwhile"]](after)
		after.Annotations = nil
		p.Add(kusion.CollaSetKind.Patch(set, after).Because("Edited", "%s", set.Annotations["meanwhile"]))
	}
	return p, err
}

// defaultBudgetHolds fails when an update is begun on a serving pod while a quarter of the others are
// out through updates.
func defaultBudgetHolds(c *plantest.Cluster) exploretest.Check {
	update := lifecycle.Operation{ID: "collaset", Type: "update"}
	return func(record plantest.Record) error {
		before, isPod := record.Step.Before.(*corev1.Pod)
		if !isPod || record.Step.Reason != collaset.ReasonUpdateBegun || !pods.Ready(before) || update.InProgress(before) {
			return nil
		}
		entries := plantest.Get(c, kusion.ResourceContextKind, namespace, "web").Spec.Contexts
		var out []int
		for _, entry := range entries {
			live := (&world{Cluster: c}).livePods(labels.Set{kusion.PodInstanceIDLabelKey: fmt.Sprint(entry.ID)})
			exempt := entry.Contains("ScaleIn", "true") || entry.Contains("PodJustCreate", "true") || entry.Data["ReplaceOriginPodID"] != ""
			if !exempt && (len(live) == 0 || !pods.Ready(live[0]) || update.InProgress(live[0])) {
				out = append(out, entry.ID)
			}
		}
		if len(out) > max(len(entries)/4, 1) {
			return fmt.Errorf("instances %v of %d are out at once", out, len(entries))
		}
		return nil
	}
}

// pairsAreBounded fails when a serving pod is marked for replacement while the rule's number
// of others, or else a quarter, are being replaced.
func pairsAreBounded(c *plantest.Cluster) exploretest.Check {
	marked := func(pod plan.Object) bool { return pod.GetLabels()[kusion.PodReplaceIndicationLabelKey] != "" }
	return func(record plantest.Record) error {
		before, isPod := record.Step.Before.(*corev1.Pod)
		if !isPod || record.Step.Reason != collaset.ReasonReplacing || !pods.Ready(before) || marked(before) {
			return nil
		}
		entries := plantest.Get(c, kusion.ResourceContextKind, namespace, "web").Spec.Contexts
		limit := max(len(entries)/4, 1)
		if rule := plantest.Get(c, kusion.PodTransitionRuleKind, namespace, "rules"); rule != nil {
			limit = rule.Spec.Rules[0].AvailablePolicy.MaxUnavailableValue.IntValue()
		}
		if origins := plantest.List(c, kube.PodKind, plan.Query{Where: marked}); len(origins) > limit {
			return fmt.Errorf("%d pods are being replaced at once, and %d may be", len(origins), limit)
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
	// Which pods restart follows the timing of an edit in mid-rollout.
	sizes := strings.ReplaceAll(withoutIDs(w.sizes()), "r", "")
	text := fmt.Sprintf("pods %s\nCPU %s\nclaims %s\n%d IDs\n%d objects", withoutIDs(w.pods()), sizes, withoutIDs(w.claims()), len(w.ids()), len(w.Objects("")))
	if set := w.set(); set != nil {
		set.Status.Conditions, set.Status.ObservedGeneration, set.Status.CollisionCount = nil, 0, nil
		text += fmt.Sprintf("\n%+v", set.Status)
	}
	return text
}
