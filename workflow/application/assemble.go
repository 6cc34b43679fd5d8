package application

import (
	"encoding/json"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

const (
	// maxObjectSize is etcd's 1.5 MiB, less room for what the server adds.
	maxObjectSize = 1536<<10 - 64<<10
	// maxConfigMapSize is the API server's own limit.
	maxConfigMapSize = 1 << 20
)

// assemble puts the writes in the order that makes a stop at any of them safe.
// Objects are tracked before they are written. A workflow's status follows the
// writes that it rests on, while a rollout's announces them. Deletes and repairs
// come after the status that allows them.
func (p *pass) assemble() (plan.Plan, error) {
	intent, record := p.trackerSteps()
	stored, err := p.contextSteps()
	if err != nil {
		return plan.Plan{}, err
	}
	planned := p.report
	planned.Steps = slices.Concat(p.first.Steps, intent, p.applies.Steps, record, stored, p.statusSteps(), p.last.Steps)
	if p.app.Spec.RolloutPlan != nil {
		planned.Steps = slices.Concat(p.first.Steps, p.statusSteps(), intent, p.applies.Steps, record, p.last.Steps)
	}
	for _, step := range planned.Steps {
		if blocked, err := checkSize(step); err != nil {
			return plan.Plan{}, err
		} else if blocked != nil {
			return p.onlyReport(blocked), nil
		}
	}
	return planned, nil
}

func (p *pass) statusSteps() []plan.Step {
	after := *p.app
	after.Status = p.status
	after.Status.ObservedGeneration = p.app.Generation
	var write plan.Plan
	write.Add(oam.ApplicationKind.Status(p.app, &after).Because(plan.ReasonStatusChanged, "the phase is %s", p.status.Phase))
	return write.Steps
}

func checkSize(step plan.Step) (*obstacle, error) {
	if step.After == nil {
		return nil, nil
	}
	data, err := json.Marshal(step.After)
	if err != nil {
		return nil, fmt.Errorf("encode %s: %w", step.Ref, err)
	}
	limit := maxObjectSize
	if _, isContext := step.After.(*corev1.ConfigMap); isContext {
		limit = maxConfigMapSize
	}
	if len(data) <= limit {
		return nil, nil
	}
	return obstruct(plan.ReasonTooLarge, step.Ref, "%s would pass the %d KiB that can be stored; split the Application", step.Ref, limit>>10), nil
}

// onlyReport drops everything that the pass has planned.
func (p *pass) onlyReport(blocked *obstacle) plan.Plan {
	p.status, p.report = *p.app.Status.DeepCopy(), plan.Plan{}
	p.stop(p.status.Phase, oam.TypeReady, blocked)
	p.report.Steps = p.statusSteps()
	return p.report
}

// viewIsCurrent guards the writes that no precondition does. From an old
// Application or tracker, a plan could apply an old manifest to an object that is
// up to date, or delete one that is in use again.
func (p *pass) viewIsCurrent(planned plan.Plan) (bool, error) {
	guarded := !slices.ContainsFunc(planned.Steps, func(step plan.Step) bool {
		return step.Ref != p.ref || step.Reason == plan.ReasonFinalizerRemoved
	})
	if guarded {
		return true, nil
	}
	app, found, err := oam.ApplicationKind.GetFresh(p.ctx, p.reader, p.app.Namespace, p.app.Name)
	if err != nil || !found || app.ResourceVersion != p.app.ResourceVersion {
		return false, err
	}
	if p.trackers == nil {
		return true, nil
	}
	fresh, err := p.listTrackers(true)
	return slices.EqualFunc(fresh, p.trackers.all, func(a, b *oam.ResourceTracker) bool {
		return a.Name == b.Name && a.ResourceVersion == b.ResourceVersion
	}), err
}
