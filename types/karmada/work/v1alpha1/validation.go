package v1alpha1

import (
	"encoding/json"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/plan"
	workv1alpha2 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// Validate implements [plan.Validatable].
func (w *Work) Validate(plan.Object) field.ErrorList {
	var errs field.ErrorList
	for i, manifest := range w.Spec.Workload.Manifests {
		var head metav1.PartialObjectMetadata
		data, err := manifest.MarshalJSON()
		if err == nil {
			err = json.Unmarshal(data, &head)
		}
		// The manifest is not quoted, since it may be a Secret.
		if err != nil || head.APIVersion == "" || head.Kind == "" || head.Name == "" {
			errs = append(errs, field.Invalid(field.NewPath("spec", "workload", "manifests").Index(i), field.OmitValueType{},
				"must be an object with an apiVersion, a kind and well-formed metadata that has a name"))
		}
	}
	return errs
}

// Validate implements [plan.Validatable].
func (b *ResourceBinding) Validate(old plan.Object) field.ErrorList {
	was, _ := old.(*ResourceBinding)
	return (*workv1alpha2.ResourceBinding)(b).Validate((*workv1alpha2.ResourceBinding)(was))
}

// Validate implements [plan.Validatable].
func (b *ClusterResourceBinding) Validate(old plan.Object) field.ErrorList {
	was, _ := old.(*ClusterResourceBinding)
	return (*workv1alpha2.ClusterResourceBinding)(b).Validate((*workv1alpha2.ClusterResourceBinding)(was))
}
