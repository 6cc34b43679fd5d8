package batch

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// webhookPause is the time between a webhook's unexpected answer and the next call.
const webhookPause = 10 * time.Second

// payload is the body of a call.
type payload struct {
	Name      string            `json:"name"`
	Namespace string            `json:"namespace"`
	Phase     string            `json:"phase"`
	Metadata  map[string]string `json:"metadata,omitempty"`
}

// call reports whether all hooks of the type have just answered as expected. If not,
// it has them called, at once or after a pause.
func (r *rollout) call(hooks []oam.RolloutWebhook, hookType oam.HookType, phase string) (approved bool) {
	var calls []plan.Step
	var unanswered string
	for i, hook := range hooks {
		if hook.Type != hookType {
			continue
		}
		// An answer counts only for the rollout, batch and hook that it was asked for.
		id := fmt.Sprintf("rollout/%s/%d/%s/%d/%d", r.Revision, r.status.RolloutTargetSize, phase, r.status.CurrentBatch, i)
		step := r.request(id, hook, phase)
		calls = append(calls, step)
		at := slices.IndexFunc(r.Previous, func(previous plan.Result) bool {
			call := previous.Step.Call
			return call != nil && call.ID == id && call.URL == hook.URL && previous.Outcome != plan.Skipped
		})
		if at < 0 {
			unanswered = cmp.Or(unanswered, step.Message)
		} else if problem := objection(hook, r.Previous[at]); problem != "" {
			r.out.WakeBy(r.Now.Add(webhookPause))
			return r.hold(ReasonAwaitingApproval, "%s %s; it is called again until it agrees", step.Message, problem)
		}
	}
	if unanswered == "" {
		return true
	}
	r.out.Add(calls...)
	return r.hold(ReasonAwaitingApproval, "batch %d waits for the answer of %s", r.status.CurrentBatch, unanswered)
}

func (r *rollout) request(id string, hook oam.RolloutWebhook, phase string) plan.Step {
	body, _ := json.Marshal(payload{r.Owner.Name, r.Owner.Namespace, phase, ptr.Deref(hook.Metadata, nil)}) // only strings
	call := &plan.Call{ID: id, Method: strings.ToUpper(cmp.Or(hook.Method, "POST")), URL: hook.URL, Body: body}
	return plan.Step{Verb: plan.Invoke, Ref: r.Owner, Call: call}.Because(ReasonAskWebhook, "%s webhook %q", hook.Type, hook.Name)
}

// objection says what is wrong with an answer, if anything. It leaves out the error, which may quote a token in the URL.
func objection(hook oam.RolloutWebhook, result plan.Result) string {
	expected := hook.ExpectedStatus
	if len(expected) == 0 {
		expected = []int{200, 201, 202}
	}
	switch {
	case result.Outcome != plan.Done:
		return "gave no answer"
	case !slices.Contains(expected, result.Answer.StatusCode):
		return fmt.Sprintf("answered %d, not one of %v", result.Answer.StatusCode, expected)
	default:
		return ""
	}
}
