package edge

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

// content is an item of the last-contained annotation. It is stored in clusters.
type content struct {
	Ordinal   int    `json:"ordinal"`
	Group     string `json:"group"`
	Version   string `json:"version"`
	Kind      string `json:"kind"`
	Namespace string `json:"namespace"`
	Name      string `json:"name"`
}

func contentOf(ordinal int, ref plan.Ref) content {
	return content{ordinal, ref.GVK.Group, ref.GVK.Version, ref.GVK.Kind, ref.Namespace, ref.Name}
}

func (c content) gvk() schema.GroupVersionKind {
	return schema.GroupVersionKind{Group: c.Group, Version: c.Version, Kind: c.Kind}
}

// recordedContents reads the annotation. One that cannot be read lists nothing.
func (a *applicationPass) recordedContents() (contents []content, readable bool) {
	text, present := a.app.Annotations[kubeedge.LastContainedResourcesAnnotation]
	if present && json.Unmarshal([]byte(text), &contents) != nil {
		return nil, false
	}
	return contents, true
}

// identity tells apart the objects in an application's namespace.
type identity struct {
	kind schema.GroupKind
	name string
}

// prune deletes what the application controls and no longer gives. Such an object
// stays in the contents until it is gone.
func (a *applicationPass) prune(ctx context.Context, outputs []output) error {
	accounted := sets.New[identity]()
	var kinds []schema.GroupVersionKind
	for _, o := range outputs {
		accounted.Insert(identity{o.ref.GVK.GroupKind(), o.ref.Name})
		kinds = append(kinds, o.ref.GVK)
		if o.base != nil && !a.served.has(o.ref.GVK) {
			a.unserved = &o
		}
	}
	recorded, _ := a.recordedContents()
	for _, c := range recorded {
		id := identity{c.gvk().GroupKind(), c.Name}
		kinds = append(kinds, c.gvk())
		if accounted.Has(id) || !a.prunable(c.gvk()) {
			continue
		}
		// The cache may lack an object that was made a moment ago.
		live, exists, err := plan.Unstructured(a.served.readable(c.gvk())).GetFresh(ctx, a.reader, a.app.Namespace, c.Name)
		if err != nil {
			return err
		}
		accounted.Insert(id)
		owned := exists && a.owns(live)
		if owned {
			if err := a.remove(ctx, live); err != nil {
				return err
			}
		}
		// A Job that is gone must not run again once the slip in its kind is corrected.
		ref := plan.Ref{GVK: c.gvk(), Namespace: a.app.Namespace, Name: c.Name}
		keepsRun := a.unserved != nil && a.storedRuns.Of(ref) != apply.Run{}
		if keepsRun {
			a.runs.Set(ref, a.storedRuns.Of(ref))
		}
		if owned || keepsRun {
			a.contents = append(a.contents, c)
		}
	}
	// Deployments are always looked for, in case the annotation was lost.
	return a.pruneUnlisted(ctx, append(kinds, kube.DeploymentKind.GVK), accounted)
}

func (a *applicationPass) pruneUnlisted(ctx context.Context, kinds []schema.GroupVersionKind, accounted sets.Set[identity]) error {
	seen := sets.New[schema.GroupKind]()
	for _, gvk := range kinds {
		if seen.Has(gvk.GroupKind()) || !a.prunable(gvk) {
			continue
		}
		seen.Insert(gvk.GroupKind())
		owned, err := plan.Unstructured(a.served.readable(gvk)).List(ctx, a.reader, plan.Query{Namespace: a.app.Namespace, Owner: a.app.UID})
		if err != nil {
			return err
		}
		for _, live := range owned {
			if accounted.Has(identity{gvk.GroupKind(), live.GetName()}) || !a.owns(live) {
				continue
			}
			if err := a.remove(ctx, live); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *applicationPass) prunable(gvk schema.GroupVersionKind) bool {
	return gvk.Kind != "" && gvk.Version != "" && !a.served.clusterScoped(gvk.GroupKind())
}

func (a *applicationPass) remove(ctx context.Context, live *unstructured.Unstructured) error {
	a.starting = a.starting || slices.Contains(live.GetFinalizers(), apply.RunFinalizer)
	why, err := a.whyKept(ctx, live)
	if err != nil {
		return err
	}
	if why != "" {
		a.plan.WaitOn(plan.Unstructured(live.GroupVersionKind()).RefOf(live), a.ref(), plan.ReasonDeletionHeld, "it is not deleted while %s", why)
	} else if step := apply.Delete("", live); step != nil {
		a.plan.Add(step.Because(ReasonPruned, "no manifest and target of %s gives it any more", a.app.Name))
	}
	return nil
}

// whyKept names a likely slip that would cost the object, or is empty. A Deployment does
// not leave a group that exists for targets of which none does.
func (a *applicationPass) whyKept(ctx context.Context, live *unstructured.Unstructured) (string, error) {
	if o := a.unserved; o != nil {
		return fmt.Sprintf("the cluster serves no %s of %s; correct manifests[%d], or install that kind", o.ref.GVK.Kind, o.ref.GVK.GroupVersion(), o.ordinal), nil
	}
	scope := a.app.Spec.WorkloadScope
	group := tree.TextAt(live.Object, "spec", "template", "spec", "nodeSelector", kubeedge.BelongingToLabel)
	if group == "" || live.GroupVersionKind() != kube.DeploymentKind.GVK || len(scope.TargetNodeGroups) == 0 || len(scope.TargetNodeLabels) > 0 {
		return "", nil
	}
	for _, target := range scope.TargetNodeGroups {
		if _, exists, err := kubeedge.NodeGroupKind.Get(ctx, a.reader, "", target.Name); err != nil || exists {
			return "", err
		}
	}
	if _, exists, err := kubeedge.NodeGroupKind.Get(ctx, a.reader, "", group); err != nil || !exists {
		return "", err
	}
	return fmt.Sprintf("no target group exists; correct the name %s, or create that NodeGroup", scope.TargetNodeGroups[0].Name), nil
}

// finalize lets a deleted application's Jobs and Pods go. The garbage collector does the rest.
func (a *applicationPass) finalize(ctx context.Context) error {
	done, needed := kubeedge.EdgeApplicationKind.RemoveFinalizer(a.app, apply.RunFinalizer)
	if !needed {
		return nil
	}
	recorded, _ := a.recordedContents()
	for _, c := range recorded {
		if !workload.RunsOnce(c.gvk().GroupKind()) {
			continue
		}
		live, exists, err := plan.Unstructured(c.gvk()).Get(ctx, a.reader, a.app.Namespace, c.Name)
		if err != nil {
			return err
		}
		// An application that is deleted with the policy Orphan no longer controls its objects.
		if !exists || !a.owns(live) && metav1.GetControllerOfNoCopy(live) != nil {
			continue
		}
		if step := apply.Unblock("", live); step != nil {
			a.plan.Add(*step)
		}
	}
	a.plan.Add(done.Because(plan.ReasonFinalizerRemoved, "none of its Jobs and Pods waits for it"))
	return nil
}

// recordContents puts the patch of the annotations before all other steps, as a barrier, and
// returns the application after it. If the annotation would not fit it returns nil, and leaves
// only the deletions, which make room.
func (a *applicationPass) recordContents() (*kubeedge.EdgeApplication, error) {
	slices.SortFunc(a.contents, func(x, y content) int {
		return cmp.Or(cmp.Compare(x.Ordinal, y.Ordinal), cmp.Compare(x.Name, y.Name), cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.Group, y.Group))
	})
	recorded, readable := a.recordedContents()
	hasFinalizer := slices.Contains(a.app.Finalizers, apply.RunFinalizer)
	if readable && slices.Equal(recorded, a.contents) && maps.Equal(a.runs, a.storedRuns) && hasFinalizer == a.starting {
		return a.app, nil
	}
	text, err := json.Marshal(append([]content{}, a.contents...))
	if err != nil {
		return nil, fmt.Errorf("encode the contents of %s: %w", a.ref(), err)
	}
	after := a.app.DeepCopy()
	metav1.SetMetaDataAnnotation(&after.ObjectMeta, kubeedge.LastContainedResourcesAnnotation, string(text))
	a.runs.Store(after)
	// Without it, deleting the application could leave the same finalizer on a Job for ever.
	after.Finalizers = slices.DeleteFunc(after.Finalizers, func(f string) bool { return f == apply.RunFinalizer })
	if a.starting {
		after.Finalizers = append(after.Finalizers, apply.RunFinalizer)
	}
	fits := validation.ValidateAnnotationsSize(after.Annotations) == nil
	if !fits {
		a.plan.Steps = slices.DeleteFunc(a.plan.Steps, func(step plan.Step) bool { return step.Verb != plan.Delete })
		a.plan.Wait(a.ref(), plan.ReasonTooLarge, "the list of its %d objects does not fit in the 256 KiB of its annotations; split it in two", len(a.contents))
		return nil, nil
	}
	a.plan.Steps = slices.Insert(a.plan.Steps, 0,
		kubeedge.EdgeApplicationKind.Patch(a.app, after).Because(ReasonContentsRecorded, "record the list of its objects (%d)", len(a.contents)))
	return after, nil
}

// recordCreated adds the barrier that records the Jobs which the steps have created.
func (a *applicationPass) recordCreated(before *kubeedge.EdgeApplication) {
	if len(a.created) == 0 {
		return
	}
	after := before.DeepCopy()
	maps.Copy(a.runs, a.created)
	a.runs.Store(after)
	a.plan.Add(kubeedge.EdgeApplicationKind.Patch(before, after).Because(ReasonContentsRecorded, "so that no Job runs twice"))
}
