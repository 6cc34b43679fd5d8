package nodeops

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Finding is something that stands, or may stand, in the way of a drain.
type Finding struct {
	_ base.Room
	// Ref is the pod, or in an audit the budget. On is the budget at fault, if any.
	Ref, On plan.Ref
	Reason  plan.Reason
	// Permanent is set if only a person can clear it. A budget that has an owner
	// does not count: operators keep a zero budget, and lift it when they see a drain.
	Permanent bool
	// Message says what is wrong, and Fix, if set, what change would clear it.
	Message, Fix string
}

// String joins the message and the fix.
func (f Finding) String() string {
	if f.Fix == "" {
		return f.Message
	}
	return f.Message + "; " + f.Fix
}

// lasts reports whether the finding is a budget's that time alone does not clear.
func (f Finding) lasts() bool {
	return f.Reason == ReasonBudgetNeverAllows || f.Reason == ReasonMultipleBudgets
}

// PreflightInput asks whether nodes can be drained by eviction.
type PreflightInput struct {
	Snapshot Snapshot
	// Nodes are each judged as if drained alone.
	Nodes   []string
	Options DrainOptions
}

// Outlook is what a drain of one node would meet.
type Outlook struct {
	Node string
	// Pods is how many pods would be removed.
	Pods int
	// Findings holds the permanent blockers, and also flags and passing obstacles.
	Findings []Finding
}

// Blockers returns the permanent findings. With none, the drain can finish.
func (o Outlook) Blockers() []Finding {
	return slices.DeleteFunc(slices.Clone(o.Findings), func(f Finding) bool { return !f.Permanent })
}

// Preflight judges every pod to be removed, of every wave, before anything is
// touched. It returns an outlook for each node, in the order given.
func Preflight(in PreflightInput) ([]Outlook, error) {
	v, err := currentView(in.Snapshot, in.Nodes, in.Options)
	if err != nil {
		return nil, err
	}
	fc := newForecast(v, nil)
	outlooks := make([]Outlook, len(in.Nodes))
	for i, node := range in.Nodes {
		outlooks[i] = fc.preflight(node, v.removals(node, in.Options), in.Options)
	}
	return outlooks, nil
}

// removal is a pod that a drain would remove, and the budgets that have a say in that.
type removal struct {
	pod      *corev1.Pod
	covering []*policyv1.PodDisruptionBudget
}

func (v *view) removals(node string, options DrainOptions) []removal {
	leaving := v.leaving(node, options)
	removals := make([]removal, len(leaving))
	for i, pod := range leaving {
		removals[i].pod = pod
		if !options.replaces(pod) {
			removals[i].covering = v.budgets.Covering(pod)
		}
	}
	return removals
}

func (fc *forecast) preflight(node string, leaving []removal, options DrainOptions) Outlook {
	outlook := Outlook{Node: node, Pods: len(leaving)}
	for _, r := range leaving {
		outlook.Findings = append(outlook.Findings, flagsOf(r.pod, options.Block)...)
		if obstacle := fc.obstacle(r.pod, r.covering); obstacle.Reason != "" {
			outlook.Findings = append(outlook.Findings, obstacle)
		}
	}
	if options.RequireRoom {
		outlook.Findings = append(outlook.Findings, fc.lackOfRoom(node, options)...)
	}
	return outlook
}

func (v *view) lackOfRoom(node string, options DrainOptions) (findings []Finding) {
	for landing := range v.land([]string{node}, options) {
		if landing.Node == "" {
			findings = append(findings, Finding{
				Ref: kube.PodKind.RefOf(landing.Pod), Reason: ReasonNoRoomForReplacement, Permanent: true,
				Message: fmt.Sprintf("its replacement would fit on no node (%s)", landing.Why()), Fix: "add a node, or make room on one",
			})
		}
	}
	return findings
}
