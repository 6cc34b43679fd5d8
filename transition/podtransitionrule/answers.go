package podtransitionrule

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// maxTaskID bounds what a server can make us store and put in a URL.
const maxTaskID = 1024

// applyAnswers hands the results of the last plan's calls to their rules. An answer to a spec
// that has changed since is dropped.
func (s *snapshot) applyAnswers(previous []plan.Result) {
	for _, o := range s.objects {
		for _, w := range o.webhooks {
			w.forgetEarlierWaits()
		}
	}
	for _, result := range previous {
		var q question
		if result.Step.Call == nil || result.Outcome == plan.Skipped || json.Unmarshal([]byte(result.Step.Call.ID), &q) != nil {
			continue
		}
		switch w := s.origins[q.Rule].webhook; {
		case w == nil || w.object.UID != q.Object || w.object.Generation != q.Generation:
		case q.Trace != "":
			w.applyRequestAnswer(q, result)
		default:
			w.applyPollAnswer(q, result)
		}
	}
}

func (w *webhook) applyRequestAnswer(q question, result plan.Result) {
	task := v1alpha1.TaskInfo{TaskId: q.Trace, BeginTime: wholeSeconds(q.Asked)}
	for name, wait := range q.Pods {
		if target := w.snapshot.byName[name]; target != nil && target.wait() == wait {
			task.Processing = append(task.Processing, name)
		}
	}
	var answer v1alpha1.WebhookResponse
	err := decode(result, &answer)
	polls, id := answer.Success && (answer.Poll || answer.Async), cmp.Or(answer.TaskId, answer.TraceId)
	if err == nil && polls {
		err = w.mayPoll(id)
	}
	task.Message = messageOf(answer.Message, err)
	switch {
	case err != nil:
		if strings.HasPrefix(task.Message, failurePrefix) {
			w.applyFailurePolicy(&task)
		}
		w.record(task)
	case !answer.Success:
		w.approve(&task, answer.FinishedNames)
		w.record(task)
	case polls:
		w.approve(&task, answer.FinishedNames)
		task.TaskId, task.BeginTime = id, wholeSeconds(w.snapshot.now)
		w.start(task)
	default:
		w.grant(task.Processing)
	}
}

func (w *webhook) mayPoll(id string) error {
	switch {
	case w.rule.Webhook.ClientConfig.Poll == nil:
		return errors.New("the answer asks for polling, and the rule has no clientConfig.poll")
	case id == "":
		return errors.New("the answer asks for polling, and has no taskId")
	case len(id) > maxTaskID:
		return fmt.Errorf("the answer's taskId is longer than %d bytes", maxTaskID)
	}
	return nil
}

// start adds a task, or its pods to the running task of the same ID.
func (w *webhook) start(task v1alpha1.TaskInfo) {
	i := slices.IndexFunc(w.TaskStates, func(t v1alpha1.TaskInfo) bool { return t.TaskId == task.TaskId })
	if i < 0 {
		w.TaskStates = append(w.TaskStates, task)
		return
	}
	running := &w.TaskStates[i]
	running.Processing, running.Approved = append(running.Processing, task.Processing...), append(running.Approved, task.Approved...)
}

func (w *webhook) applyPollAnswer(q question, result plan.Result) {
	var answer v1alpha1.PollResponse
	err := decode(result, &answer)
	w.end(func(task *v1alpha1.TaskInfo) bool {
		if task.TaskId != q.Task {
			return false
		}
		task.LastTime, task.Message = wholeSeconds(w.snapshot.now), messageOf(answer.Message, err)
		if err != nil {
			return false
		}
		w.approve(task, answer.FinishedNames)
		if answer.Success && answer.Finished {
			w.approve(task, task.Processing)
		}
		return answer.Stop || len(task.Processing) == 0
	})
}

// decode returns an error for all that is not a proper answer, and quotes no body.
func decode[T any](result plan.Result, into *T) error {
	switch status := result.Answer.StatusCode; {
	case result.Outcome != plan.Done:
		return cmp.Or(result.Err, errors.New("no answer"))
	case status < 200 || status > 299:
		return fmt.Errorf("HTTP status %d", status)
	}
	body := bytes.TrimSpace(bytes.TrimPrefix(result.Answer.Body, []byte("\uFEFF")))
	if !bytes.HasPrefix(body, []byte("{")) {
		return errors.New("the answer is not a JSON object")
	}
	if err := json.Unmarshal(body, into); err != nil {
		return fmt.Errorf("the answer is not the expected JSON: %w", err)
	}
	return nil
}

// messageOf returns a task's message. It has failurePrefix exactly if the failure policy
// applies, which it does not to a call that was never tried: a host that the caller
// does not allow must not turn into an approval.
func messageOf(said string, err error) string {
	switch {
	case errors.Is(err, plan.ErrNoCaller):
		said = "not called: " + err.Error()
	case err != nil:
		said = failurePrefix + err.Error()
	case strings.HasPrefix(said, failurePrefix):
		said = strconv.Quote(said)
	}
	return brief.Message(said)
}
