package application

import (
	"cmp"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

const (
	conditionParsed   oam.ConditionType = "Parsed"
	conditionRevision oam.ConditionType = "Revision"
	conditionPolicy   oam.ConditionType = "Policy"
	conditionRender   oam.ConditionType = "Render"
	conditionWorkflow oam.ConditionType = "Workflow"
)

func (p *pass) setCondition(kind oam.ConditionType, status corev1.ConditionStatus, reason oam.ConditionReason, message string) {
	p.status.SetConditions(oam.Condition{
		Type: kind, Status: status, Reason: reason, Message: brief.Message(message),
		LastTransitionTime: metav1.NewTime(p.request.Now.Truncate(time.Second)),
	})
}

func (p *pass) setTrue(kinds ...oam.ConditionType) {
	for _, kind := range kinds {
		p.setCondition(kind, corev1.ConditionTrue, oam.ReasonAvailable, "")
	}
}

func (p *pass) setFalse(kind oam.ConditionType, message string) {
	p.setCondition(kind, corev1.ConditionFalse, oam.ReasonUnavailable, message)
}

func (p *pass) unset(kind oam.ConditionType) {
	p.status.Conditions = slices.DeleteFunc(p.status.Conditions, func(c oam.Condition) bool { return c.Type == kind })
}

// enter sets the phase, which Ready follows.
func (p *pass) enter(phase oam.ApplicationPhase, why string) {
	if p.status.Phase = phase; phase == oam.ApplicationRunning {
		p.setTrue(oam.TypeReady)
	} else {
		p.setFalse(oam.TypeReady, why)
	}
}

// firstWait is the message of the first thing that holds the Application back.
func (p *pass) firstWait() string {
	if len(p.report.Waiting) == 0 {
		return ""
	}
	return p.report.Waiting[0].Message
}

// noteRevision puts the latest revision in the status, and clears what an earlier
// one left there.
func (p *pass) noteRevision() {
	if was := p.status.LatestRevision; was != nil && was.Name != p.release.Name {
		p.clearRun()
	}
	p.status.LatestRevision = &p.release.Revision
}

func (p *pass) clearRun() {
	p.status.Workflow, p.status.Services, p.status.AppliedResources, p.status.Components = nil, nil, nil, nil
	p.listed, p.services = nil, nil
	p.unset(conditionWorkflow)
}

func (p *pass) appliedInRun() sets.Set[plan.Ref] {
	if p.listed == nil {
		p.listed = sets.New[plan.Ref]()
		for _, applied := range p.status.AppliedResources {
			p.listed.Insert(identity(refOf(applied)))
		}
	}
	return p.listed
}

func (p *pass) noteApplied(entry oam.ManagedResource) {
	id := identity(refOf(entry.ClusterObjectReference))
	if p.appliedInRun().Has(id) {
		return
	}
	p.listed.Insert(id)
	p.status.AppliedResources = append(p.status.AppliedResources, entry.ClusterObjectReference)
	if isWorkload(entry) && !slices.Contains(p.status.Components, entry.ObjectReference) {
		p.status.Components = append(p.status.Components, entry.ObjectReference)
	}
}

// serviceKey tells a component's placements apart. It is stored in the run's ConfigMap.
func serviceKey(service oam.ApplicationComponentStatus) string {
	return strings.Join([]string{service.Name, service.Cluster, service.Namespace, service.Env}, "/")
}

func (p *pass) noteService(service oam.ApplicationComponentStatus) {
	if p.services == nil {
		p.services = map[string]int{}
		for i, known := range p.status.Services {
			p.services[serviceKey(known)] = i
		}
	}
	service.Message = brief.Message(service.Message)
	if i, known := p.services[serviceKey(service)]; known {
		p.status.Services[i] = service
		return
	}
	p.services[serviceKey(service)] = len(p.status.Services)
	p.status.Services = append(p.status.Services, service)
}

// sortServices puts the services in spec order, and those that overrides add last.
func (p *pass) sortServices() {
	place := func(service oam.ApplicationComponentStatus) int {
		if i, inSpec := p.release.index[service.Name]; inSpec {
			return i
		}
		return len(p.release.index)
	}
	slices.SortStableFunc(p.status.Services, func(a, b oam.ApplicationComponentStatus) int { return cmp.Compare(place(a), place(b)) })
	p.services = nil
}
