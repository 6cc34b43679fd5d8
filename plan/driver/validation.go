package driver

import (
	"context"
	"net/http"
	"slices"

	admissionv1 "k8s.io/api/admission/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/plan"
)

// ValidationHandler returns a validating admission handler for the given kinds,
// which checks them as [plan.Validate] does with these planners. It is optional:
// planners hold back what is invalid anyway.
//
// An update is refused only for faults that it brings, so that an invalid object
// which is already stored can still be mended step by step, or lose its finalizer.
func ValidationHandler(kinds []plan.KindInfo, planners ...plan.Planner) admission.Handler {
	return admission.HandlerFunc(func(_ context.Context, req admission.Request) admission.Response {
		gvk := schema.GroupVersionKind(req.Kind)
		i := slices.IndexFunc(kinds, func(kind plan.KindInfo) bool { return kind.GVK == gvk && kind.New != nil })
		if i < 0 || req.Operation != admissionv1.Create && req.Operation != admissionv1.Update {
			return admission.Allowed("")
		}
		obj := kinds[i].New()
		if err := decode.JSON(req.Object.Raw, obj); err != nil {
			if req.Operation == admissionv1.Update && failsAlike(req.OldObject.Raw, kinds[i], err) {
				return admission.Allowed("").WithWarnings(err.Error())
			}
			return admission.Errored(http.StatusBadRequest, err)
		}
		var old plan.Object
		var known field.ErrorList
		if stored := kinds[i].New(); req.Operation == admissionv1.Update && decode.JSON(req.OldObject.Raw, stored) == nil {
			old, known = stored, plan.Validate(gvk, stored, nil, planners...)
		}
		errs := slices.DeleteFunc(plan.Validate(gvk, obj, old, planners...), func(err *field.Error) bool {
			return slices.ContainsFunc(known, func(had *field.Error) bool { return had.Error() == err.Error() })
		})
		if len(errs) == 0 {
			return admission.Allowed("")
		}
		status := apierrors.NewInvalid(gvk.GroupKind(), req.Name, errs).Status()
		return admission.Response{AdmissionResponse: admissionv1.AdmissionResponse{Result: &status}}
	})
}

// failsAlike reports whether the stored object has the fault that its update has.
func failsAlike(stored []byte, kind plan.KindInfo, fault error) bool {
	had := decode.JSON(stored, kind.New())
	return had != nil && had.Error() == fault.Error()
}
