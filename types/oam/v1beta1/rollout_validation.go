package v1beta1

import (
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// maxBatches bounds the work of one pass over a rollout plan.
const maxBatches = 10_000

// Validate lists the invalid fields of a plan that stands at path. Nil is valid.
func (p *RolloutPlan) Validate(path *field.Path) field.ErrorList {
	if p == nil {
		return nil
	}
	errs := check.OneOf(path.Child("rolloutStrategy"), p.RolloutStrategy, IncreaseFirstRolloutStrategyType, DecreaseFirstRolloutStrategyType)
	errs = append(errs, check.NotNegative(path.Child("targetSize"), p.TargetSize)...)
	errs = append(errs, check.NotNegative(path.Child("batchPartition"), p.BatchPartition)...)
	switch listed := len(p.RolloutBatches); {
	case listed > maxBatches:
		return append(errs, field.TooMany(path.Child("rolloutBatches"), listed, maxBatches))
	case p.NumBatches == nil && listed == 0:
		errs = append(errs, field.Required(path.Child("rolloutBatches"), "list the batches, or set numBatches"))
	case p.NumBatches == nil:
	case *p.NumBatches < 1 || *p.NumBatches > maxBatches:
		errs = append(errs, field.Invalid(path.Child("numBatches"), *p.NumBatches, validation.InclusiveRangeError(1, maxBatches)))
	case listed > 0 && int(*p.NumBatches) != listed:
		errs = append(errs, field.Invalid(path.Child("numBatches"), *p.NumBatches, fmt.Sprintf("must be the length of rolloutBatches (%d), or unset", listed)))
	}
	errs = append(errs, validateWebhooks(path.Child("rolloutWebhooks"), p.RolloutWebhooks, InitializeRolloutHook, FinalizeRolloutHook)...)
	for i, batch := range p.RolloutBatches {
		at := path.Child("rolloutBatches").Index(i)
		errs = append(errs, check.BudgetLimit(at.Child("replicas"), &batch.Replicas)...)
		errs = append(errs, check.BudgetLimit(at.Child("maxUnavailable"), batch.MaxUnavailable)...)
		errs = append(errs, validateWebhooks(at.Child("batchRolloutWebhooks"), batch.BatchRolloutWebhooks, PreBatchRolloutHook, PostBatchRolloutHook)...)
		if len(batch.PodList) > 0 && batch.Replicas != (intstr.IntOrString{}) {
			errs = append(errs, field.Forbidden(at.Child("podList"), "may not be set together with replicas"))
		}
	}
	return errs
}

func validateWebhooks(path *field.Path, hooks []RolloutWebhook, allowed ...HookType) field.ErrorList {
	var errs field.ErrorList
	for i, hook := range hooks {
		at := path.Index(i)
		errs = append(errs, check.RequiredOneOf(at.Child("type"), hook.Type, allowed...)...)
		errs = append(errs, check.OneOf(at.Child("method"), strings.ToUpper(hook.Method), "GET", "POST", "PUT", "PATCH", "DELETE")...)
		errs = append(errs, check.WebhookURL(at.Child("url"), hook.URL)...)
		for j, code := range hook.ExpectedStatus {
			for _, problem := range validation.IsInRange(code, 100, 599) {
				errs = append(errs, field.Invalid(at.Child("expectedStatus").Index(j), code, problem))
			}
		}
	}
	return errs
}
