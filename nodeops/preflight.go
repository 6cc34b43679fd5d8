package nodeops

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
)

// Finding is something that stands, or may stand, in the way of a drain.
type Finding struct {
	_ base.Room
	// Ref is the pod, or in an audit the budget. On is the budget at fault, if any.
	Ref, On plan.Ref
	Reason  plan.Reason
	// Node and Constraint are set in a forecast: the node that the pod must leave, and
	// what holds it, such as "topology spread". The constraint is for people.
	Node, Constraint string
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
	led := newLedger(v, nil)
	outlooks := make([]Outlook, len(in.Nodes))
	for i, node := range in.Nodes {
		outlooks[i] = led.preflight(node, v.removals(node, in.Options), in.Options)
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
			removals[i].covering = v.budgetsOver(pod)
		}
	}
	return removals
}

func (led *ledger) preflight(node string, leaving []removal, options DrainOptions) Outlook {
	outlook := Outlook{Node: node, Pods: len(leaving)}
	for _, r := range leaving {
		outlook.Findings = append(outlook.Findings, flagsOf(r.pod, options.Block)...)
		if obstacle := led.obstacle(r.pod, r.covering); obstacle.Reason != "" {
			outlook.Findings = append(outlook.Findings, obstacle)
		}
	}
	if options.RequireRoom {
		outlook.Findings = append(outlook.Findings, led.lackOfRoom(node, options)...)
	}
	return outlook
}

// lackOfRoom returns, as blockers, the pods that a drain of this node alone would leave without a node.
func (v *view) lackOfRoom(node string, options DrainOptions) (findings []Finding) {
	for _, f := range v.play(options).judge([]string{node}).Obstacles {
		if f.On.Name == "" && (f.Reason == ReasonNoRoomForReplacement || f.Reason == ReasonWaitsForNode) {
			f.Permanent = true
			findings = append(findings, f)
		}
	}
	return findings
}
