package podtransitionrule

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/url"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/kubeplan/kubeplan/internal/apirules/rulefield"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const callTimeout = 30 * time.Second

// question is the ID of a call. It says exactly what was asked, since the object and
// the pods may change before the answer comes.
type question struct {
	Rule       string
	Object     types.UID
	Generation int64
	// Task is set in a poll. Trace, Asked and Pods are set in a request.
	Task  string    `json:",omitempty"`
	Trace string    `json:",omitempty"`
	Asked time.Time `json:",omitzero"`
	// Pods maps a name to the [pod.wait] that it stood for.
	Pods map[string]string `json:",omitempty"`
}

// wait tells one wait of one pod from any other under the same name.
func (p *pod) wait() string {
	return fmt.Sprintf("%s %s %d", p.UID, p.member.Stage, p.arrived.UnixNano())
}

// call adds the polls and the request that are due, and the times of those that are not.
func (w *webhook) call() error {
	if w.object.unstored {
		return nil
	}
	now, p := w.snapshot.now, &w.snapshot.plan
	for _, task := range w.TaskStates {
		poll := w.rule.Webhook.ClientConfig.Poll
		p.WakeBy(task.BeginTime.Add(timeoutOf(poll)))
		last := cmp.Or(task.LastTime, task.BeginTime)
		if next := last.Add(intervalOf(poll)); now.Before(next) {
			p.WakeBy(next)
		} else if err := w.poll(task, poll); err != nil {
			return err
		}
	}
	var due []*pod
	for _, target := range w.object.targets {
		if !w.due(target) || w.running.Has(target.Name) {
			continue
		}
		if refusal := w.latest[target.Name]; refusal != nil && now.Before(refusal.LastTime.Add(askPause)) {
			p.WakeBy(refusal.LastTime.Add(askPause))
			continue
		}
		due = append(due, target)
	}
	if len(due) == 0 {
		return nil
	}
	return w.ask(due)
}

func (w *webhook) ask(due []*pod) (err error) {
	q := question{Asked: w.snapshot.now.UTC(), Pods: make(map[string]string, len(due))}
	request := v1alpha1.WebhookRequest{RuleName: w.rule.Name, Stage: w.rule.Stage}
	names := make([]string, len(due))
	for i, target := range due {
		names[i], q.Pods[target.Name] = target.Name, target.wait()
		// The protocol spells the core group out.
		resource := v1alpha1.ResourceParameter{ApiVersion: "core/v1", Kind: "Pod", Name: target.Name}
		resource.Parameters, err = parametersOf(target.Pod, w.rule.Webhook.Parameters)
		if err != nil {
			return err
		}
		request.Resources = append(request.Resources, resource)
	}
	q.Trace = traceID(w.object.UID, w.rule.Name, names, w.snapshot.now)
	request.TraceId = q.Trace
	config := w.rule.Webhook.ClientConfig
	call := plan.Call{Method: "POST", URL: config.URL}
	call.Body, _ = json.Marshal(request) // Strings always encode.
	return w.add(q, call, config.CABundle, ReasonAskWebhook, "ask about "+brief.List(names))
}

func (w *webhook) poll(task v1alpha1.TaskInfo, poll *v1alpha1.Poll) error {
	address, err := url.Parse(poll.URL)
	if err != nil {
		return err
	}
	address.RawQuery = strings.TrimPrefix(address.RawQuery+"&"+url.Values{queryKeyOf(poll): {task.TaskId}}.Encode(), "&")
	return w.add(question{Task: task.TaskId}, plan.Call{Method: "GET", URL: address.String()}, poll.CABundle,
		ReasonPollWebhook, "poll the task for "+brief.List(task.Processing))
}

// add gives each call a lane of its own, so that one that fails stops no other.
func (w *webhook) add(q question, call plan.Call, bundle string, reason plan.Reason, what string) error {
	q.Rule, q.Object, q.Generation = w.id, w.object.UID, w.object.Generation
	id, err := json.Marshal(q)
	if err != nil {
		return err
	}
	call.ID, call.Timeout = string(id), callTimeout
	call.CABundle, err = rulefield.CABundle(bundle)
	if err != nil {
		return err
	}
	step := plan.Step{Verb: plan.Invoke, Ref: w.object.ref(), Call: &call}
	w.snapshot.plan.Add(step.Because(reason, "rule %s: %s", w.rule.Name, what).InLane("call/" + w.id + "/" + q.Task))
	return nil
}

// traceID has the form of a version 4 UUID, and differs from request to request.
func traceID(object types.UID, rule string, pods []string, now time.Time) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s %q %q %d", object, rule, pods, now.UnixNano()))
	sum[6], sum[8] = sum[6]&0x0f|0x40, sum[8]&0x3f|0x80
	return fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
}
