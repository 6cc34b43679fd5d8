package application

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
)

const (
	opPatch   = "patch"
	opReplace = "replace"
)

type resourceUpdate struct {
	Rules []struct {
		Selector selector       `json:"selector"`
		Strategy updateStrategy `json:"strategy"`
	} `json:"rules"`
}

type updateStrategy struct {
	Op             string   `json:"op"`
	RecreateFields []string `json:"recreateFields"`
}

func (u *resourceUpdate) check() error {
	for i, rule := range u.Rules {
		if op := rule.Strategy.Op; op != "" && op != opPatch && op != opReplace {
			return fmt.Errorf("rules[%d].strategy.op must be %s or %s, not %q", i, opPatch, opReplace, op)
		}
		if err := checkPaths(fmt.Sprintf("rules[%d].strategy.recreateFields", i), rule.Strategy.RecreateFields); err != nil {
			return err
		}
	}
	return nil
}

// updateStrategyFor returns that of the first rule that matches.
func updateStrategyFor(policies []policy, obj subject) updateStrategy {
	for _, settings := range settingsOf[resourceUpdate](policies) {
		for _, rule := range settings.Rules {
			if rule.Selector.matches(obj) {
				return rule.Strategy
			}
		}
	}
	return updateStrategy{}
}

// decideUpdate is [apply.Decide] for a step, under the policies apply-once and resource-update.
// isNew says that the object has not been given this manifest. Only then is it replaced or
// recreated: a field that admission changes would otherwise have that done for ever.
func decideUpdate(policies []policy, in apply.Input, isNew bool) (apply.Result, error) {
	if in.Live == nil || in.Live.GetDeletionTimestamp() != nil || in.Claim == apply.Foreign {
		return apply.Decide(in)
	}
	about := subjectOf(in.Manifest)
	kept := appliedOnce(policies, about, onUpdate)
	if slices.Contains(kept, wholeObject) && in.Claim == apply.Owned {
		return apply.Result{Outcome: apply.InSync}, nil
	}
	var strategy updateStrategy
	// A Job or Pod is recreated by the rules of its runs.
	if isNew && !workload.RunsOnce(in.Manifest.GroupVersionKind().GroupKind()) {
		strategy = updateStrategyFor(policies, about)
	}
	if strategy.Op == opReplace {
		in.Last, in.Changed = replaceable(in.Live), true
	}
	last := &unstructured.Unstructured{Object: in.Last}
	keepLiveValues(in.Manifest, in.Live, kept)
	if in.Last != nil {
		keepLiveValues(last, in.Live, kept)
		in.Last = last.Object
	}
	result, err := apply.Decide(in)
	if result.Outcome == apply.Update && differsAt(in.Live, result.Step.After.(*unstructured.Unstructured), strategy.RecreateFields) {
		return apply.Result{Outcome: apply.Replace, Step: apply.Delete(in.Cluster, in.Live)}, nil
	}
	return result, err
}

// replaceable returns a copy of the fields that a replace removes unless the manifest has them.
// Finalizers and owner references are other controllers' promises, and stay.
func replaceable(live *unstructured.Unstructured) map[string]any {
	fields := live.DeepCopy().Object
	delete(fields, "status")
	maps.DeleteFunc(tree.MapAt(fields, "metadata"), func(key string, _ any) bool { return key != "labels" && key != "annotations" })
	return fields
}

func differsAt(before, after *unstructured.Unstructured, paths []string) bool {
	return slices.ContainsFunc(paths, func(text string) bool {
		path, _ := tree.ParsePath(text) // The policy is valid.
		if threeway.IsSecret(before.Object) && path[0].Key == "stringData" {
			path[0].Key = "data" // That is where the server keeps it.
		}
		was, _ := path.Get(before.Object)
		is, _ := path.Get(after.Object)
		return !threeway.Equal(was, is)
	})
}
