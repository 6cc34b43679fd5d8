package pass

import (
	"errors"
	"fmt"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
)

// CheckInfo refuses a planner that could not be run.
func CheckInfo(planner plan.Planner) error {
	if check.IsNil(planner) {
		return errors.New("a planner is nil")
	}
	if info := planner.Info(); info.Name == "" || len(info.For) == 0 {
		return fmt.Errorf("planner %T: its Info needs a Name and a kind in For", planner)
	}
	return nil
}

// Check refuses a write that lacks what its verb needs.
func Check(step plan.Step) error {
	needsBefore, needsAfter := true, true
	switch step.Verb {
	case plan.Create:
		needsBefore = false
	case plan.Delete, plan.Evict:
		needsAfter = false
	case plan.Patch, plan.Status:
	default:
		return fmt.Errorf("%s: unknown verb %q", step.Ref, step.Verb)
	}
	switch {
	case step.Ref.Name == "":
		return fmt.Errorf("%s %s: metadata.name is required; compute one instead of using generateName", step.Verb, step.Ref)
	case needsBefore && check.IsNil(step.Before), needsAfter && check.IsNil(step.After):
		return fmt.Errorf("%s %s: the step lacks its object; build it with a plan.Kind", step.Verb, step.Ref)
	}
	if err := patch.CheckSubresource(step); err != nil {
		return fmt.Errorf("subresource %q of %s: %w", step.Subresource, step.Ref, err)
	}
	return nil
}

// NoSubresource returns the refusal of a write to a subresource that an existing object lacks.
// A server says NotFound, which would pass for an old view.
func NoSubresource(step plan.Step) error {
	if step.Verb == plan.Status {
		return apierrors.NewBadRequest(fmt.Sprintf("%s has no status subresource; enable it in the CRD, or unset KindInfo.StatusSubresource", step.Ref))
	}
	return apierrors.NewBadRequest(fmt.Sprintf("%s has no subresource %q on this server", step.Ref, step.Subresource))
}

// CheckQuantities refuses to write a tree that has an absurd quantity when it is decoded as
// like, which is nil if the server does not decode it.
func CheckQuantities(step plan.Step, like runtime.Object) error {
	manifest, ok := step.After.(*unstructured.Unstructured)
	if !ok || like == nil {
		return nil
	}
	if err := decode.CheckQuantities(manifest.Object, like); err != nil {
		return apierrors.NewBadRequest(err.Error())
	}
	return nil
}

// CheckScope refuses a write whose namespace does not fit its kind. A client would drop a
// needless one, and so a write that seems to stay in a namespace would reach the whole cluster.
func CheckScope(ref plan.Ref, clusterScoped bool) error {
	switch {
	case clusterScoped && ref.Namespace != "":
		return apierrors.NewBadRequest(fmt.Sprintf("%s is cluster-scoped, and cannot be written in a namespace", ref))
	case !clusterScoped && ref.Namespace == "":
		return apierrors.NewBadRequest(fmt.Sprintf("%s needs a namespace", ref))
	}
	return nil
}
