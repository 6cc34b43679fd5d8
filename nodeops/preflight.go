package nodeops

import (
	"fmt"
	"slices"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Finding is something that stands, or may stand, in the way of a drain.
type Finding struct {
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
	v, err := checkedView(in.Snapshot, "Nodes", in.Nodes, in.Options)
	if err != nil {
		return nil, err
	}
	l := newLedger(v, nil)
	outlooks := make([]Outlook, len(in.Nodes))
	for i, node := range in.Nodes {
		outlooks[i] = l.preflight(node, in.Options)
	}
	return outlooks, nil
}

func (l *ledger) preflight(node string, options DrainOptions) Outlook {
	leaving := l.leaving(node, options)
	outlook := Outlook{Node: node, Pods: len(leaving)}
	for _, pod := range leaving {
		outlook.Findings = append(outlook.Findings, flagsOf(pod, options.Block)...)
		if obstacle := l.obstacle(pod, l.chargedFor(pod, options)); obstacle.Reason != "" {
			outlook.Findings = append(outlook.Findings, obstacle)
		}
	}
	if !options.RequireRoom {
		return outlook
	}
	for landing := range l.land([]string{node}, options) {
		if landing.Node == "" {
			outlook.Findings = append(outlook.Findings, Finding{
				Ref: kube.PodKind.RefOf(landing.Pod), Reason: ReasonNoRoomForReplacement, Permanent: true,
				Message: fmt.Sprintf("its replacement would fit on no node (%s)", landing.Why()), Fix: "add a node, or make room on one",
			})
		}
	}
	return outlook
}
