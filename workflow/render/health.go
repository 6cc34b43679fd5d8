package render

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Health is the state of a component's live objects.
type Health struct {
	// Status is the component's entry in an Application's status.services.
	Status oam.ApplicationComponentStatus
	// Blocker is the first unhealthy object of the earliest stage that has one, and Why
	// a clause to follow its name, such as "is not there yet".
	Blocker plan.Ref
	Why     string
	// Err is set if a health policy or custom status came to no result, and wraps
	// [ErrLimitExceeded] or [ErrUnavailable]. After the second, discard the whole Health.
	Err error

	// healthyStages counts the stages before the first unhealthy one.
	healthyStages int
}

// Admits reports whether objects of the stage may be applied, all earlier stages being healthy.
func (h Health) Admits(stage oam.StageType) bool { return stageOrder(stage) <= h.healthyStages }

// Observes lists the objects that [Renderer.Health] looks at: all of Objects, and the
// workload if a trait or a Helm chart is to make it.
func (r Rendered) Observes() []plan.Ref {
	refs := make([]plan.Ref, 0, len(r.Objects)+1)
	for _, object := range r.Objects {
		refs = append(refs, object.Ref)
	}
	if len(r.subjects) > 0 && !slices.Contains(refs, r.subjects[0].output) {
		refs = append(refs, r.subjects[0].output)
	}
	return refs
}

// subject is a component or a trait, as something whose health is judged.
type subject struct {
	// trait is empty for the component.
	trait                      string
	stage                      oam.StageType
	healthPolicy, customStatus string
	properties                 map[string]any
	// required must all be there and observed. output and outputs are what the policy sees.
	required []plan.Ref
	output   plan.Ref
	outputs  map[string]plan.Ref

	// readiness is nil unless the schematic has a check of its own.
	readiness *readiness

	managed, deferred bool
}

// readiness judges the object that hands a component to another controller.
type readiness struct {
	ref plan.Ref
	// judge returns why the object is not ready, or "", and what its controller says.
	judge func(*unstructured.Unstructured) (why, message string)
}

func (s *subject) judgeBy(status *oam.Status) {
	if status != nil {
		s.healthPolicy, s.customStatus = status.HealthPolicy, status.CustomStatus
	}
}

// subjectHealth is a subject's health. why is empty if it is healthy.
type subjectHealth struct {
	blocker      plan.Ref
	why, message string
	// absent is set if an object is not there.
	absent bool
	err    error
}

// Health judges a rendered component by its live objects. Leave out of live what is
// missing, and what is being written and so has a status from before.
func (r Renderer) Health(result Rendered, live map[plan.Ref]*unstructured.Unstructured) Health {
	health := Health{Status: *result.status.DeepCopy(), healthyStages: stageOrder(oam.PostDispatch) + 1}
	judged := make([]subjectHealth, len(result.subjects))
	for i, s := range result.subjects {
		judged[i] = r.judge(result, s, live)
		if v := judged[i]; v.why != "" && stageOrder(s.stage) < health.healthyStages {
			health.healthyStages, health.Blocker, health.Why = stageOrder(s.stage), cmp.Or(v.blocker, result.Workload.Ref), v.why
		}
	}
	status := &health.Status
	status.Healthy = health.Why == ""
	for i, s := range result.subjects {
		v := judged[i]
		status.Message = cmp.Or(status.Message, v.message)
		health.Err = cmp.Or(health.Err, v.err)
		if i == 0 {
			status.WorkloadHealthy = v.why == ""
			continue
		}
		pending := s.stage == oam.PostDispatch && !health.Admits(s.stage) && (v.absent || len(s.required) == 0)
		status.Traits = append(status.Traits, oam.ApplicationTraitStatus{Type: s.trait, Healthy: v.why == "" && !pending, Pending: pending, Message: v.message})
	}
	return health
}

func (r Renderer) judge(result Rendered, s subject, live map[plan.Ref]*unstructured.Unstructured) subjectHealth {
	if s.deferred {
		return subjectHealth{why: fmt.Sprintf("has no status yet for trait %q to read", s.trait)}
	}
	v := checkObserved(s.required, live)
	if ready := s.readiness; ready != nil && live[ready.ref] != nil {
		var why string
		why, v.message = ready.judge(live[ready.ref])
		// A release that failed is why its chart's workload is absent.
		if why != "" && !s.managed && (v.why == "" || v.absent && v.blocker == s.output) {
			v.blocker, v.why = ready.ref, why
		}
	}
	if r.CUE == nil {
		if v.why == "" && s.healthPolicy != "" {
			v.why = "cannot be judged: " + errNoCUE.Error()
		}
	} else if s.healthPolicy != "" || s.customStatus != "" {
		r.applyPolicies(&v, s, s.liveContext(result, live))
	}
	v.message = brief.Message(v.message)
	return v
}

// checkObserved finds the first object whose status cannot be believed.
func checkObserved(refs []plan.Ref, live map[plan.Ref]*unstructured.Unstructured) subjectHealth {
	if i := slices.IndexFunc(refs, func(ref plan.Ref) bool { return live[ref] == nil }); i >= 0 {
		return subjectHealth{blocker: refs[i], why: "is not there yet", absent: true}
	}
	for _, ref := range refs {
		if !workload.Current(live[ref]) {
			return subjectHealth{blocker: ref, why: fmt.Sprintf("has no status for generation %d yet", live[ref].GetGeneration())}
		}
	}
	return subjectHealth{}
}

func (r Renderer) applyPolicies(v *subjectHealth, s subject, context map[string]any) {
	if v.why == "" && s.healthPolicy != "" && !s.managed {
		whose := s.describe("health policy")
		healthy, err := r.CUE.EvaluateField(Template{s.healthPolicy, s.properties, context}, "isHealth")
		v.noteIfStopped(whose, err)
		if err != nil {
			v.why = brief.Message(fmt.Sprintf("cannot be judged by %s yet: %v", whose, err))
		} else if passed, _ := healthy.(bool); !passed {
			v.why = "does not pass " + whose
		}
		if len(s.required) > 0 {
			v.blocker = s.required[0]
		}
	}
	if s.customStatus != "" {
		context["status"] = map[string]any{"healthy": v.why == ""}
		// A message that cannot be evaluated, as when there is no status yet, is empty.
		message, err := r.CUE.EvaluateField(Template{s.customStatus, s.properties, context}, "message")
		v.noteIfStopped(s.describe("custom status"), err)
		text, _ := message.(string)
		v.message = cmp.Or(text, v.message)
	}
}

// noteIfStopped keeps an error that a later status of the objects will not mend.
func (v *subjectHealth) noteIfStopped(whose string, err error) {
	if v.err == nil && (errors.Is(err, ErrLimitExceeded) || errors.Is(err, ErrUnavailable)) {
		v.err = fmt.Errorf("%s: %w", whose, err)
		v.message = v.err.Error()
	}
}

func (s *subject) describe(part string) string {
	if s.trait == "" {
		return "its " + part
	}
	return fmt.Sprintf("the %s of trait %q", part, s.trait)
}

func (s *subject) liveContext(result Rendered, live map[plan.Ref]*unstructured.Unstructured) map[string]any {
	outputs := make(map[string]any, len(s.outputs))
	for key, ref := range s.outputs {
		if object := live[ref]; object != nil {
			outputs[key] = object.Object
		}
	}
	context := map[string]any{
		"name": result.status.Name, "namespace": result.status.Namespace, "appName": result.context.AppName,
		"appRevision": result.context.AppRevision, "parameter": s.properties, "outputs": outputs,
	}
	if object := live[s.output]; object != nil {
		context["output"] = object.Object
	}
	return context
}
