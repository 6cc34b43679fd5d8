package application

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/internal/condition"
)

const (
	conditionParsed   oam.ConditionType = "Parsed"
	conditionRevision oam.ConditionType = "Revision"
	conditionPolicy   oam.ConditionType = "Policy"
	conditionRender   oam.ConditionType = "Render"
	conditionWorkflow oam.ConditionType = "Workflow"
	// conditionEvaluated is False for the rest of a run in which an if was neither true nor false.
	conditionEvaluated oam.ConditionType = "Evaluated"
)

// annotationRestart is what KubeVela's step restart-workflow sets.
const annotationRestart = "app.oam.dev/restart-workflow"

// report is what a plan says of an Application: its status, waits, warnings and wake-up.
type report struct {
	app    *oam.Application
	ref    plan.Ref
	now    time.Time
	status oam.AppStatus
	// plan has no steps.
	plan plan.Plan

	// listed holds what status.appliedResources has, and services indexes status.services.
	listed   sets.Set[plan.Ref]
	services map[string]int
	warned   sets.Set[plan.Warning]
}

func newReport(app *oam.Application, now time.Time) *report {
	return &report{app: app, ref: oam.ApplicationKind.RefOf(app), now: now, status: *app.Status.DeepCopy(), warned: sets.New[plan.Warning]()}
}

func (r *report) steps() []plan.Step {
	after := *r.app
	after.Status = r.status
	after.Status.ObservedGeneration = r.app.Generation
	return []plan.Step{oam.ApplicationKind.Status(r.app, &after).Because(plan.ReasonStatusChanged, "the phase is %s", r.status.Phase)}
}

// obstacle is why an Application cannot get as far as its workflow.
type obstacle struct {
	reason  plan.Reason
	on      plan.Ref
	message string
}

func obstruct(reason plan.Reason, on plan.Ref, format string, args ...any) *obstacle {
	return &obstacle{reason: reason, on: on, message: fmt.Sprintf(format, args...)}
}

// stop reports an obstacle, if there is one.
func (r *report) stop(phase oam.ApplicationPhase, kind oam.ConditionType, blocked *obstacle) {
	if blocked != nil {
		r.plan.WaitOn(r.ref, blocked.on, blocked.reason, "%s", blocked.message)
		r.setFalse(kind, blocked.message)
		r.enter(phase, blocked.message)
	}
}

// warn warns once, however many placements give cause.
func (r *report) warn(reason plan.Reason, format string, args ...any) {
	warning := plan.Warning{Ref: r.ref, Reason: reason, Message: fmt.Sprintf(format, args...)}
	if !r.warned.Has(warning) {
		r.warned.Insert(warning)
		r.plan.Warnings = append(r.plan.Warnings, warning)
	}
}

func (r *report) warnUnsupported(owner, property string) {
	r.warn(plan.ReasonUnsupported, "%s: the property %s is not supported, and is ignored", owner, property)
}

func (r *report) passOn(warnings []plan.Warning) {
	for _, warning := range warnings {
		r.warn(warning.Reason, "%s", warning.Message)
	}
}

// include takes over what another engine's plan says, and returns its writes.
func (r *report) include(other plan.Plan) []plan.Step {
	steps := other.Steps
	other.Steps = nil
	r.plan.Append(other)
	return steps
}

func (r *report) setTrue(kinds ...oam.ConditionType) {
	for _, kind := range kinds {
		condition.Set(&r.status.ConditionedStatus, oam.Condition{Type: kind, Status: corev1.ConditionTrue, Reason: oam.ReasonAvailable}, r.now)
	}
}

func (r *report) setFalse(kind oam.ConditionType, message string) {
	condition.Set(&r.status.ConditionedStatus, oam.Condition{Type: kind, Status: corev1.ConditionFalse, Reason: oam.ReasonUnavailable, Message: message}, r.now)
}

func (r *report) unset(kind oam.ConditionType) {
	r.status.Conditions = slices.DeleteFunc(r.status.Conditions, func(c oam.Condition) bool { return c.Type == kind })
}

// enter sets the phase, which Ready follows.
func (r *report) enter(phase oam.ApplicationPhase, why string) {
	r.status.Phase = phase
	if phase == oam.ApplicationRunning {
		r.setTrue(oam.TypeReady)
	} else {
		r.setFalse(oam.TypeReady, why)
	}
}

// firstWait is the message of the first thing that holds the Application back.
func (r *report) firstWait() string {
	if len(r.plan.Waiting) == 0 {
		return ""
	}
	return r.plan.Waiting[0].Message
}

// noteRevision puts the latest revision in the status, and clears what an earlier
// one left there.
func (r *report) noteRevision(latest *release) {
	r.setTrue(conditionParsed, conditionRevision)
	for _, policy := range latest.policies {
		if policy.unknown != "" {
			r.warnUnsupported("policy "+policy.Name, policy.unknown)
		}
		for _, i := range policy.emptyRules() {
			r.warn(plan.ReasonInvalid, "policy %s: rules[%d] protects nothing, as its selector is empty; give it a list such as componentNames", policy.Name, i)
		}
	}
	warnOfIdleReplication(r, latest)
	if r.app.Annotations[annotationRestart] != "" {
		r.warn(plan.ReasonUnsupported, "the annotation %s has no effect; remove status.workflow to run again", annotationRestart)
	}
	if was := r.status.LatestRevision; was != nil && was.Name != latest.Name {
		r.clearRun()
	}
	r.status.LatestRevision = &latest.Revision
}

func (r *report) clearRun() {
	r.status.Workflow, r.status.Services, r.status.AppliedResources, r.status.Components = nil, nil, nil, nil
	r.listed, r.services = nil, nil
	r.unset(conditionWorkflow)
	r.unset(conditionEvaluated)
}

func (r *report) appliedInRun() sets.Set[plan.Ref] {
	if r.listed == nil {
		r.listed = sets.New[plan.Ref]()
		for _, applied := range r.status.AppliedResources {
			r.listed.Insert(identity(refOf(applied)))
		}
	}
	return r.listed
}

func (r *report) noteApplied(entry oam.ManagedResource) {
	id := identity(refOf(entry.ClusterObjectReference))
	if r.appliedInRun().Has(id) {
		return
	}
	r.listed.Insert(id)
	r.status.AppliedResources = append(r.status.AppliedResources, entry.ClusterObjectReference)
	if isWorkload(entry) && !slices.Contains(r.status.Components, entry.ObjectReference) {
		r.status.Components = append(r.status.Components, entry.ObjectReference)
	}
}

func (r *report) noteDeleted(ref plan.Ref) {
	r.appliedInRun().Delete(identity(ref))
	r.status.AppliedResources = slices.DeleteFunc(r.status.AppliedResources, func(applied oam.ClusterObjectReference) bool {
		return identity(refOf(applied)) == identity(ref)
	})
}

// serviceKey tells a component's placements apart. It is stored in the run's ConfigMap.
func serviceKey(service oam.ApplicationComponentStatus) string {
	return strings.Join([]string{service.Name, service.Cluster, service.Namespace, service.Env}, "/")
}

func (r *report) noteService(service oam.ApplicationComponentStatus) {
	if r.services == nil {
		r.services = map[string]int{}
		for i, known := range r.status.Services {
			r.services[serviceKey(known)] = i
		}
	}
	service.Message = brief.Message(service.Message)
	if i, known := r.services[serviceKey(service)]; known {
		r.status.Services[i] = service
		return
	}
	r.services[serviceKey(service)] = len(r.status.Services)
	r.status.Services = append(r.status.Services, service)
}

// sortServices puts the services in spec order, and those that overrides add last.
func (r *report) sortServices(latest *release) {
	place := func(service oam.ApplicationComponentStatus) int {
		if i, inSpec := latest.index[service.Name]; inSpec {
			return i
		}
		return len(latest.index)
	}
	slices.SortStableFunc(r.status.Services, func(a, b oam.ApplicationComponentStatus) int { return cmp.Compare(place(a), place(b)) })
	r.services = nil
}
