package application

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// maxOperations bounds the evaluations of one step in a pass.
const maxOperations = 200

// templateRun is one look at a step whose type is a WorkflowStepDefinition.
type templateRun struct {
	*stepRunner
	call     stepCall
	template render.Template
	journal  journal
	progress progress
	// wakeAt is when an operation wants another look.
	wakeAt time.Time
}

// outcome is what came of an operation.
type outcome struct {
	// returns holds its results, unless stop is set.
	returns map[string]any
	// stop is how the step stands if the template cannot go on now.
	stop *workflow.StepResult
	// interrupts has a later pass go on from this operation, with the results before it as they are.
	interrupts bool
	// outdates says that the results before it have to be read again.
	outdates bool
}

func stopped(result workflow.StepResult) outcome { return outcome{stop: &result} }

func (o outcome) interrupting() outcome {
	o.interrupts = true
	return o
}

// faulty fails the step for a fault of its template or properties.
func faulty(op *render.Operation, format string, args ...any) outcome {
	return stopped(workflow.Fail(workflow.ReasonRendering, "%s: %s", op.Path, fmt.Sprintf(format, args...)))
}

func templateOf(definition oam.WorkflowStepDefinition) string {
	if schematic := definition.Spec.Schematic; schematic != nil && schematic.CUE != nil {
		return schematic.CUE.Template
	}
	return ""
}

func (s *stepRunner) templateStep(definition oam.WorkflowStepDefinition) stepFunc {
	return func(call stepCall) (workflow.StepResult, error) {
		secrets := &s.applier.trackers.secrets
		if secrets.taken() {
			return workflow.Retry("the step keeps its progress in Secret %s, and one of that name is not this Application's; rename it", secretStoreName(s.view.app)), nil
		}
		call.once = true
		all := secrets.journals()
		t := &templateRun{stepRunner: s, call: call, journal: all[call.Entry.ID]}
		t.template = render.Template{Source: templateOf(definition), Parameter: call.Properties, Context: t.context()}
		result, err := t.run()
		if err != nil || result.Phase == workflow.PhaseSucceeded || severityOf(result) == severityFinal {
			return result, err
		}
		all[call.Entry.ID] = t.journal
		if !secrets.setJournals(all) {
			return workflow.Fail(workflow.ReasonRendering, "what the step has read and been answered is more than the %d KiB that can be kept", maxJournals>>10), nil
		}
		result.Plan.WakeBy(t.wakeAt)
		return result, nil
	}
}

func (t *templateRun) context() map[string]any {
	context, app := maps.Clone(t.call.Context), t.view.app
	context["stepSessionID"], context["appRevisionNum"] = t.call.Entry.ID, t.release.Revision.Revision
	context["publishVersion"], context["workflowName"] = publishVersion(app), app.Annotations[oam.WorkflowNameAnnotation]
	context["components"] = append([]oam.ApplicationComponent{}, t.release.spec.Components...)
	return context
}

func (t *templateRun) run() (workflow.StepResult, error) {
	t.progress = ptr.Deref(t.journal.Interrupted, progress{}).clone()
	remembered := len(t.progress.Results) > 0
	for {
		evaluation, err := t.deployer.limits.EvaluateStep(t.template, t.progress.Results)
		if err != nil {
			return workflow.Fail(workflow.ReasonRendering, "%v", err), nil
		}
		if len(evaluation.Ignored) > 0 {
			t.out.warn(render.ReasonUnknownProperty, "%s: the definition has no parameter %s", t.call.actor, brief.List(evaluation.Ignored))
		}
		op := evaluation.Next
		if op == nil {
			return t.succeed(evaluation), nil
		}
		if len(t.progress.Results) == maxOperations {
			return workflow.Fail(workflow.ReasonRendering, "the template has more than %d operations; split the step, or use ApplyInParallel", maxOperations), nil
		}
		o, err := t.perform(op)
		if err != nil {
			return workflow.StepResult{}, err
		}
		if o.outdates {
			t.journal.Interrupted = nil
		}
		switch {
		case o.outdates && remembered:
			t.progress, remembered = progress{}, false
		case o.stop != nil:
			if o.interrupts {
				t.journal.Interrupted = &t.progress
			}
			return *o.stop, nil
		default:
			t.progress.Results = append(t.progress.Results, resultOf(op, o.returns))
		}
	}
}

func (t *templateRun) succeed(evaluation render.StepEvaluation) workflow.StepResult {
	for _, undecided := range evaluation.Undecided {
		t.out.warn(ReasonUndecided, "%s: what is under a condition was not run: %s", t.call.actor, undecided)
	}
	result := workflow.Succeed(evaluation.Values)
	put(&result.Values, "context", any(t.template.Context))
	result.Message, result.Variables = t.progress.Message, t.progress.Variables
	return result
}

type operationFunc func(*render.Operation) (outcome, error)

func (t *templateRun) operation(name string) operationFunc {
	objects, calls := objectOperations{t}, callOperations{t}
	return map[string]operationFunc{
		"Apply":           withParams(t, objects.apply),
		"ApplyInParallel": withParams(t, objects.applyInParallel),
		"Read":            withParams(t, objects.read),
		"List":            withParams(t, objects.list),
		"Patch":           withParams(t, objects.patch),
		"Delete":          withParams(t, objects.delete),

		"ConditionalWait": t.wait,
		"Suspend":         withParams(t, t.suspend),
		"Fail":            fail,
		"Break":           breakOff,
		"Message":         t.message,
		"DoVar":           withParams(t, t.variable),

		"ConvertString":  withParams(t, convertString),
		"PatchK8sObject": withParams(t, patchValue),
		"Log":            t.log,

		"HTTPDo":    withParams(t, calls.http),
		"PromCheck": withParams(t, calls.checkMetric),

		"ApplyComponent":                    withParams(t, t.component),
		"Load":                              withParams(t, t.load),
		"ListClusters":                      t.clusters,
		"GetPlacementsFromTopologyPolicies": withParams(t, t.placements),
	}[name]
}

func (t *templateRun) perform(op *render.Operation) (outcome, error) {
	for _, name := range op.Ignored {
		t.out.warn(plan.ReasonUnsupported, "%s: %s: the field %s is no parameter of %s there, and is ignored", t.call.actor, op.Path, name, op.Name)
	}
	run := t.operation(op.Name)
	if run == nil {
		return faulty(op, "the operation %s is not served", op.Name), nil
	}
	return run(op)
}

// withParams decodes an operation's parameters, which must all be concrete unless it is done.
func withParams[T any](t *templateRun, run func(*render.Operation, T) (outcome, error)) operationFunc {
	return func(op *render.Operation) (outcome, error) {
		if op.Incomplete != "" && !t.note(op).Done {
			if len(t.progress.Results) == 0 {
				return stopped(workflow.Fail(workflow.ReasonRendering, "%s", op.Incomplete)), nil
			}
			// An object that was read may yet get the field.
			return outcome{stop: ptr.To(workflow.Retry("%s", op.Incomplete)), outdates: true}, nil
		}
		var params T
		unknown, err := decode(op.Params, &params)
		if err != nil {
			return faulty(op, "%v", err), nil
		}
		if unknown != "" {
			t.out.warnUnsupported(t.call.actor+": "+op.Path.String(), unknown)
		}
		return run(op, params)
	}
}

func (t *templateRun) note(op *render.Operation) note { return t.journal.Notes[op.Path.String()] }

func (t *templateRun) setNote(op *render.Operation, n note) {
	put(&t.journal.Notes, op.Path.String(), n)
}

// elapsed is the step's clock, as a [note] has it.
func (t *templateRun) elapsed() int64 { return int64(t.call.Elapsed / time.Second) }

// when returns the time at which the step's clock will show d past a time of a [note].
func (t *templateRun) when(since int64, d time.Duration) time.Time {
	return t.call.Now.Add(time.Duration(since)*time.Second + d - t.call.Elapsed)
}

// flatNames are those under which vela/op has the results that it names otherwise.
var flatNames = map[string]map[string]string{"List": {"values": "list"}}

func resultOf(op *render.Operation, returns map[string]any) render.OperationResult {
	result := render.OperationResult{Path: op.Path}
	switch {
	case returns == nil:
	case !op.Flat:
		result.Fields = map[string]any{"$returns": returns}
	case op.Name == "HTTPDo":
		result.Fields = map[string]any{"response": returns}
	default:
		for name, value := range returns {
			if value, agrees := agreeing(value, op.Params[name]); agrees {
				put(&result.Fields, cmp.Or(flatNames[op.Name][name], name), value)
			}
		}
	}
	return result
}

// agreeing returns a result without the parts that contradict the parameter of the same
// name, with which CUE unifies it. A server may respell a value, or add to a list.
func agreeing(result, given any) (_ any, agrees bool) {
	switch given := given.(type) {
	case nil:
		return result, true
	case map[string]any:
		fields, ok := result.(map[string]any)
		kept := make(map[string]any, len(fields))
		for name, field := range fields {
			if value, stated := given[name]; stated && value == nil {
				continue
			}
			if field, agrees := agreeing(field, given[name]); agrees {
				kept[name] = field
			}
		}
		return kept, ok
	case []any:
		items, _ := result.([]any)
		if len(items) != len(given) {
			return nil, false
		}
		items = slices.Clone(items)
		for i := range items {
			if items[i], agrees = agreeing(items[i], given[i]); !agrees {
				return nil, false
			}
		}
		return items, true
	}
	return result, result == given
}
