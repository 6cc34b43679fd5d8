package plantest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
	"github.com/kubeplan/kubeplan/plan/internal/patch"
	"github.com/kubeplan/kubeplan/types/kube"
)

// updateSubresource writes the part of a patch that its subresource takes, and drops the rest.
func (c *Cluster) updateSubresource(e *entry, step plan.Step) (plan.Object, error) {
	var next plan.Object
	var err error
	switch path := c.kinds.scalePath(e.ref.GVK); {
	case step.Subresource == patch.Resize && e.ref.GVK == kube.PodKind.GVK:
		next, err = resize(e, step)
	case step.Subresource == patch.Scale && len(path) > 0:
		next, err = scale(e, step, path)
	default:
		err = pass.NoSubresource(step)
	}
	if err != nil {
		return nil, err
	}
	next, err = c.revise(e, next)
	if err != nil {
		return nil, err
	}
	return c.replace(e, next), nil
}

// scalePath returns the field that a kind's scale subresource writes, if it has one. A custom
// kind whose definition was not loaded is taken to have one.
func (t *kindTable) scalePath(gvk schema.GroupVersionKind) []string {
	if path, defined := t.scales[gvk]; defined {
		return path
	}
	custom := strings.Contains(gvk.Group, ".") && !strings.HasSuffix(gvk.Group, ".k8s.io")
	if custom || slices.Contains([]string{"Deployment", "ReplicaSet", "ReplicationController", "StatefulSet"}, gvk.Kind) {
		return []string{"spec", "replicas"}
	}
	return nil
}

func scale(e *entry, step plan.Step, path []string) (plan.Object, error) {
	replicas, _ := patch.Replicas(step.After)
	if err := invalid(e.ref, check.NotNegative(specPath.Child("replicas"), &replicas)); err != nil {
		return nil, err
	}
	stored, err := e.view(e.ref.GVK, nil)
	if err != nil {
		return nil, err
	}
	next := stored.(*unstructured.Unstructured).DeepCopy()
	if err := unstructured.SetNestedField(next.Object, replicas, path...); err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	return next, nil
}

func resize(e *entry, step plan.Step) (plan.Object, error) {
	was, err := podOf(e)
	if err != nil {
		return nil, err
	}
	result, err := patched(e, step)
	if err != nil {
		return nil, apierrors.NewBadRequest(err.Error())
	}
	asked, err := podOf(&entry{ref: e.ref, obj: result})
	if err != nil {
		return nil, err
	}
	sameName := func(a, b corev1.Container) bool { return a.Name == b.Name }
	if !slices.EqualFunc(asked.Spec.Containers, was.Spec.Containers, sameName) || !slices.EqualFunc(asked.Spec.InitContainers, was.Spec.InitContainers, sameName) {
		return nil, invalid(e.ref, field.ErrorList{field.Forbidden(specPath, "a resize may not add, remove, rename or reorder containers")})
	}
	var errs field.ErrorList
	pod := was.DeepCopy()
	for i := range pod.Spec.InitContainers {
		c, wanted, path := &pod.Spec.InitContainers[i], &asked.Spec.InitContainers[i], specPath.Child("initContainers").Index(i)
		if !pods.Sidecar(c) && !semantic.Same(pods.Resources(c), pods.Resources(wanted)) {
			errs = append(errs, field.Forbidden(path.Child("resources"), "of the init containers only a sidecar can be resized"))
		}
		errs = append(errs, checkResize(path, wanted, c)...)
		c.Resources = wanted.Resources
	}
	for i := range pod.Spec.Containers {
		c, wanted := &pod.Spec.Containers[i], &asked.Spec.Containers[i]
		errs = append(errs, checkResize(specPath.Child("containers").Index(i), wanted, c)...)
		c.Resources = wanted.Resources
	}
	if why := pods.WhyNotResizable(was, pod); why != "" {
		errs = append(errs, field.Forbidden(specPath, "the pod cannot be resized: "+why))
	}
	return pod, invalid(e.ref, errs)
}

func checkResize(path *field.Path, c, was *corev1.Container) (errs field.ErrorList) {
	if !semantic.Same(c.ResizePolicy, was.ResizePolicy) {
		errs = append(errs, field.Forbidden(path.Child("resizePolicy"), "only a new pod can take another policy"))
	}
	path = path.Child("resources")
	resources, old := pods.Resources(c), pods.Resources(was)
	errs = slices.Concat(errs,
		checkAmounts(path.Child("requests"), resources.Requests, old.Requests),
		checkAmounts(path.Child("limits"), resources.Limits, old.Limits),
	)
	for _, name := range resizable {
		request := resources.Requests[name]
		if limit, limited := resources.Limits[name]; limited && request.Cmp(limit) > 0 {
			errs = append(errs, field.Invalid(path.Child("requests").Key(string(name)), request.String(), fmt.Sprintf("must be at most the limit (%s)", &limit)))
		}
	}
	return errs
}

func checkAmounts(path *field.Path, amounts, old corev1.ResourceList) (errs field.ErrorList) {
	names := slices.AppendSeq(slices.Collect(maps.Keys(amounts)), maps.Keys(old))
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		switch amount, stated := amounts[name]; {
		case !stated:
			errs = append(errs, field.Forbidden(path.Key(string(name)), "may not be removed"))
		case amount.Sign() < 0:
			errs = append(errs, field.Invalid(path.Key(string(name)), amount.String(), "must be 0 or more"))
		// A server does not look at what a list that was empty gains.
		case len(old) > 0 && !slices.Contains(resizable, name) && !amount.Equal(old[name]):
			errs = append(errs, field.Forbidden(path.Key(string(name)), "only cpu and memory can be resized"))
		}
	}
	return errs
}
