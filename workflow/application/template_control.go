package application

import (
	"cmp"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// The operations of vela/builtin and vela/util, which touch nothing outside the run.

func messageOf(op *render.Operation) string { return tree.TextAt(op.Params, "message") }

// wait stays met once it has been: a later operation may delete what it waited for.
func (t *templateRun) wait(op *render.Operation) (outcome, error) {
	if op.Params["continue"] == true || t.note(op).Done {
		t.setNote(op, note{Done: true})
		return outcome{}, nil
	}
	why := cmp.Or(messageOf(op), op.Incomplete, t.progress.Message, "the condition of "+op.Path.String()+" is not met")
	return outcome{stop: ptr.To(workflow.Wait("%s", why)), outdates: true}, nil
}

type suspendParams struct {
	Duration string `json:"duration"`
	Message  string `json:"message"`
}

func (t *templateRun) suspend(op *render.Operation, params suspendParams) (outcome, error) {
	n := t.note(op)
	if n.Done {
		return outcome{}, nil
	}
	duration, fault := durationOf(op, "duration", params.Duration, 0)
	if fault.stop != nil {
		return fault, nil
	}
	// Only a step that was seen to be suspended here can have been resumed here.
	phase := t.call.Entry.Phase
	n.Shown = n.Shown || n.Since != nil && phase == workflow.PhaseSuspending
	n.Since = cmp.Or(n.Since, ptr.To(t.elapsed()))
	end := t.when(*n.Since, duration)
	if n.Shown && phase == workflow.PhaseRunning || duration > 0 && !t.call.Now.Before(end) {
		t.setNote(op, note{Done: true})
		return outcome{outdates: true}, nil
	}
	t.setNote(op, n)
	result := workflow.Suspend("%s", cmp.Or(params.Message, "at "+op.Path.String()+"; set suspend to false in the workflow's status to resume"))
	if duration > 0 {
		result.Message, result.ResumeAt = cmp.Or(params.Message, "at "+op.Path.String()+"; it ends by itself after "+duration.String()), end
	}
	return stopped(result).interrupting(), nil
}

// durationOf has an outcome with a stop for a text that is no duration.
func durationOf(op *render.Operation, name, text string, otherwise time.Duration) (time.Duration, outcome) {
	if text == "" {
		return otherwise, outcome{}
	}
	duration, err := time.ParseDuration(text)
	if err != nil || duration <= 0 {
		return 0, faulty(op, `%s must be a positive duration such as "90s"`, name)
	}
	return duration, outcome{}
}

func fail(op *render.Operation) (outcome, error) {
	return stopped(workflow.Fail(plan.ReasonAction, "%s", cmp.Or(messageOf(op), op.Incomplete, "failed at "+op.Path.String()))), nil
}

func breakOff(op *render.Operation) (outcome, error) {
	return stopped(workflow.Terminate("%s", cmp.Or(messageOf(op), op.Incomplete, "ended at "+op.Path.String()))), nil
}

func (t *templateRun) message(op *render.Operation) (outcome, error) {
	t.progress.Message = cmp.Or(messageOf(op), op.Incomplete)
	return outcome{}, nil
}

type variableParams struct {
	Method string `json:"method"`
	Path   string `json:"path"`
	Value  any    `json:"value"`
}

// variable keeps what is put until the step succeeds, so that each look starts from the same values.
func (t *templateRun) variable(op *render.Operation, params variableParams) (outcome, error) {
	path, err := tree.ParsePath(params.Path)
	if valid := err == nil && len(path) > 0 && !path[0].IsIndex; !valid {
		return faulty(op, "path must be like a or a.b, not %q", params.Path), nil
	}
	name := path[0].Key
	value, known := t.progress.Variables[name]
	if !known {
		value = t.call.Variables[name]
	}
	scope := map[string]any{name: value}
	if params.Method == "Put" {
		if scope, err = path.With(scope, op.Params["value"]); err != nil {
			return faulty(op, "%v", err), nil
		}
		put(&t.progress.Variables, name, scope[name])
		return outcome{}, nil
	}
	if value, _ = path.Get(scope); value == nil {
		return stopped(workflow.Retry("%s: there is no variable %s", op.Path, params.Path)), nil
	}
	return outcome{returns: map[string]any{"value": value}}, nil
}

type stringParams struct {
	Bytes []byte `json:"bt"`
}

func convertString(_ *render.Operation, params stringParams) (outcome, error) {
	return outcome{returns: map[string]any{"str": string(params.Bytes)}}, nil
}

func patchValue(op *render.Operation, params objectParams) (outcome, error) {
	patched, err := render.PatchObject(params.Value, op.Patch)
	if err != nil {
		return faulty(op, "patch: %v", err), nil
	}
	return outcome{returns: map[string]any{"result": patched}}, nil
}

// log reports that it logs nothing. Its data may be secret, so it goes into no Event or status.
func (t *templateRun) log(op *render.Operation) (outcome, error) {
	t.out.warn(plan.ReasonUnsupported, "%s: %s: Log writes to no log, and is passed over; use Message to show a text in the step's status", t.call.actor, op.Path)
	return outcome{}, nil
}
