package collaset

import (
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// On a Karmada hub, a set that is propagated is a template: it runs in the member clusters.
// One that has not started here never does. One that has is treated as paused, since a
// policy must not cost it its pods.

func propagationKinds() []plan.KindInfo {
	return []plan.KindInfo{
		bindingapi.ResourceBindingKind.KindInfo, legacyapi.PropagationBindingKind.KindInfo,
		policyapi.PropagationPolicyKind.KindInfo, policyapi.ClusterPropagationPolicyKind.KindInfo, legacyapi.PropagationPolicyKind.KindInfo,
	}
}

func hasStarted(set *kusion.CollaSet) bool {
	return slices.Contains(set.Finalizers, kusion.CollaSetFinalizer) || set.Status.ObservedGeneration > 0
}

// explainPropagated rewords the wait of a set that is paused only because it is propagated.
func explainPropagated(s *snapshot, planned *plan.Plan) {
	planned.Waiting = slices.DeleteFunc(planned.Waiting, func(w plan.Wait) bool { return w.Reason == ReasonPaused })
	if len(s.pods) > 0 {
		planned.Wait(s.ref, plan.ReasonPropagated, "it runs in the member clusters, so no pod is created, deleted or updated here; delete the pods that it has here, or its policy and binding")
	}
}
