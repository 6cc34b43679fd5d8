package member

import (
	"context"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// retainedPath returns the field of the replica count, if the member's own is to stay.
func retainedPath(ctx context.Context, r plan.Reader, o *object, out *plan.Plan) ([]string, error) {
	if o.live == nil || tree.TextAt(o.manifest.Object, "metadata", "labels", workapi.RetainReplicasLabel) != "true" {
		return nil, nil
	}
	kind := o.ref.GVK
	path := workload.ReplicasPath(kind.GroupKind())
	if path == nil && workload.IsCustom(kind.GroupKind()) {
		definition, found, err := plan.Unstructured(workload.DefinitionKind).In(o.ref.Cluster).Get(ctx, r, "", o.resource+"."+kind.Group)
		if err != nil {
			return nil, memberError{err}
		}
		if found {
			path = workload.ScalePath(definition, kind.Version)
		}
	}
	if path == nil {
		path = []string{"spec", "replicas"}
	}
	if tree.At(o.live.Object, path...) == nil {
		out.Warn(o.ref, plan.ReasonUnsupported, "it has the label %s, but no replica count at %s", workapi.RetainReplicasLabel, strings.Join(path, "."))
		return nil, nil
	}
	return path, nil
}

// decideRetaining is [apply.Decide], but leaves the live value at a path, if one is given.
// The decision is made as if that were the manifest's, so that an autoscaler causes no write.
func decideRetaining(path []string, in apply.Input) (apply.Result, error) {
	if path == nil {
		return apply.Decide(in)
	}
	live := in.Live
	in.Live = withValue(live, path, tree.At(in.Manifest.Object, path...))
	result, err := apply.Decide(in)
	for _, step := range []*plan.Step{result.Step, result.Upkeep} {
		if step == nil {
			continue
		}
		step.Before = live
		if after, ok := step.After.(*unstructured.Unstructured); ok {
			step.After = withValue(after, path, tree.At(live.Object, path...))
		}
	}
	return result, err
}

// withValue returns a copy of an object that has a map at the path's parent. A nil value removes the field.
func withValue(obj *unstructured.Unstructured, path []string, value any) *unstructured.Unstructured {
	obj = obj.DeepCopy()
	if value == nil {
		unstructured.RemoveNestedField(obj.Object, path...)
	} else {
		_ = unstructured.SetNestedField(obj.Object, value, path...) // The server reports a manifest of another shape.
	}
	return obj
}
