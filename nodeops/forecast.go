package nodeops

import (
	"cmp"
	"slices"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Verdict says whether a drain will finish with every evicted pod running again.
type Verdict string

const (
	// Yes holds whichever nodes the scheduler picks.
	Yes Verdict = "Yes"
	// No means that the drain hangs, or that an evicted pod does not run again.
	No Verdict = "No"
	// Unknown means that nothing is known to fail, but that something was not judged.
	Unknown Verdict = "Unknown"
)

// Assessment is a verdict and its grounds. Each finding names a pod, or else a node.
type Assessment struct {
	Answer Verdict
	// Obstacles make the answer No. Each has the least change that would clear it as its Fix.
	Obstacles []Finding
	// Unknowns name what was not judged. With no obstacle, they make the answer Unknown.
	Unknowns []Finding
	// Warnings leave the answer as it is.
	Warnings []Finding
	// MoreNodes would make room for those pods that lack it, and that another node can help.
	MoreNodes []MoreNodes
}

// MoreNodes is a number of nodes to add.
type MoreNodes struct {
	_     base.Room
	Count int
	// Like names the node whose size, labels and taints they have.
	Like string
	// Pool is the label that names that node's pool, as key=value, and Zone is its zone. Either may be empty.
	Pool, Zone string
}

// Forecast is what a drain of some nodes would come to.
type Forecast struct {
	// FleetPlan has the waves that were played. Where the budgets allow a wave
	// whose pods would not all find a node, that wave is split.
	FleetPlan
	// Rooms has an entry for each wave, with one way in which its pods may land.
	Rooms []Room
	// InWaves is for the nodes going wave by wave, each coming back before the next.
	InWaves Assessment
	// AtOnce is for all of the nodes being out together, as when a zone is emptied.
	AtOnce Assessment
}

// Drainable reports whether the answer for a drain in waves is [Yes].
func (f Forecast) Drainable() bool { return f.InWaves.Answer == Yes }

// Evacuable reports whether the answer for all nodes at once is [Yes].
func (f Forecast) Evacuable() bool { return f.AtOnce.Answer == Yes }

// ForecastDrain plans the waves as [PlanFleet] does, and then plays them: it evicts as the
// budgets allow, places each replacement by the default scheduler's filters, and frees a
// budget only when that replacement would be Ready. The snapshot must hold all pods.
//
// A replacement is taken to be as Ready as the pod that it replaces. A pod with no node and
// no status is taken for one about to be created, which turns Ready once it is placed.
func ForecastDrain(in FleetInput) (Forecast, error) {
	v, err := currentView(in.Snapshot, in.Nodes, in.Options)
	if err != nil {
		return Forecast{}, err
	}
	fleet, packed := v.planFleet(in)
	f := Forecast{FleetPlan: fleet}

	// One wave of all the nodes answers both questions, unless it has to be split.
	all := slices.Sorted(slices.Values(in.Nodes))
	v.play(in.Options).rank(all)
	together := v.played.judge(all)
	f.AtOnce = together.Assessment
	if len(fleet.Waves) == 1 && len(fleet.Waves[0].Nodes) == len(all) && (len(all) == 1 || !together.hasStuckPods()) {
		f.InWaves.add(together.Assessment)
		f.Rooms = []Room{v.played.room()}
	} else {
		f.playWaves(v.play(in.Options), packed)
	}

	pools := newPools(v.Nodes, v.NodeBudgets)
	for _, node := range f.Nodes {
		f.InWaves.addOutlook(node.Outlook)
		f.AtOnce.addOutlook(node.Outlook)
		if node.LeftOut == ReasonNodeBudgetExhausted {
			f.InWaves.Obstacles = append(f.InWaves.Obstacles, refusedNode(node.Node, ask(pools[node.Node], nil)))
		}
	}
	refusals, err := v.refusedTogether(all)
	f.AtOnce.Obstacles = append(f.AtOnce.Obstacles, refusals...)
	f.InWaves.settle()
	f.AtOnce.settle()
	return f, err
}

// refusedTogether returns a finding for each NodeDisruptionBudget that would not let all these nodes out.
func (v *view) refusedTogether(nodes []string) (findings []Finding, err error) {
	in := AdmitInput{Nodes: v.Nodes, Budgets: v.NodeBudgets}
	for _, node := range nodes {
		in.Requests = append(in.Requests, Request{Node: node})
	}
	admissions, err := Admit(in)
	for i, a := range admissions {
		if !a.Admitted && a.On.Name != "" && !slices.ContainsFunc(findings, func(f Finding) bool { return f.On == a.On }) {
			findings = append(findings, refusedNode(nodes[i], a))
		}
	}
	return findings, err
}

func refusedNode(node string, refusal Admission) Finding {
	return Finding{
		Ref: kube.NodeKind.Ref("", node), On: refusal.On, Node: node, Reason: refusal.Reason, Constraint: refusal.On.String(),
		Message: refusal.Message, Fix: "loosen that budget, or take fewer of its nodes out",
	}
}

// addOutlook takes in what preflight found to last. The play leaves that out.
func (v *Assessment) addOutlook(o Outlook) {
	for _, f := range o.Findings {
		f.Node, f.Constraint = o.Node, cmp.Or(f.Constraint, string(f.Reason))
		if f.On.Name != "" {
			f.Constraint = f.On.String()
		}
		if f.Permanent {
			v.Obstacles = append(v.Obstacles, f)
		} else if f.lasts() {
			v.Unknowns = append(v.Unknowns, f)
		}
	}
}

// add takes in the verdict on one more wave. Nodes that were added would serve every wave.
func (v *Assessment) add(wave Assessment) {
	v.Obstacles, v.Unknowns, v.Warnings = append(v.Obstacles, wave.Obstacles...), append(v.Unknowns, wave.Unknowns...), append(v.Warnings, wave.Warnings...)
	for _, more := range wave.MoreNodes {
		if i := slices.IndexFunc(v.MoreNodes, func(m MoreNodes) bool { return m.Pool == more.Pool && m.Zone == more.Zone }); i < 0 {
			v.MoreNodes = append(v.MoreNodes, more)
		} else if more.Count > v.MoreNodes[i].Count {
			v.MoreNodes[i] = more
		}
	}
}

// settle sorts the findings by node and pod, keeps the first of each pod and reason, and gives the answer.
func (v *Assessment) settle() {
	type subject struct {
		ref        plan.Ref
		reason     plan.Reason
		constraint string
	}
	for _, list := range []*[]Finding{&v.Obstacles, &v.Unknowns, &v.Warnings} {
		slices.SortStableFunc(*list, func(a, b Finding) int {
			return cmp.Or(cmp.Compare(a.Node, b.Node), a.Ref.Compare(b.Ref), base.TrueFirst(a.Permanent, b.Permanent))
		})
		seen := map[subject]bool{}
		*list = slices.DeleteFunc(*list, func(f Finding) bool {
			key := subject{ref: f.Ref, reason: f.Reason}
			if f.Reason == ReasonNotJudged {
				key.constraint = f.Constraint
			}
			repeated := seen[key]
			seen[key] = true
			return repeated
		})
	}
	switch {
	case len(v.Obstacles) > 0:
		v.Answer = No
	case len(v.Unknowns) > 0:
		v.Answer = Unknown
	default:
		v.Answer = Yes
	}
}
