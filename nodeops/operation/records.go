package operation

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// records are the admissions that the budgets list. Writing one before the phase
// makes a planner with an old view conflict on the budget instead of overspending it.
type records struct {
	budgets  []*api.NodeDisruptionBudget
	byBudget map[*api.NodeDisruptionBudget]*record
	// reserved names the nodes listed for operations that are active or may yet be,
	// and those that have yet to lose the taint.
	reserved []string
}

type record struct {
	// nodes holds the entries to keep, by the operation's UID.
	nodes map[types.UID]string
	// size is at least that of the budget's annotations.
	size int
	// admitted names the operations added in this pass.
	admitted []string
	outdated bool
}

func (ps *pass) readRecords(ctx context.Context, budgets []*api.NodeDisruptionBudget) (records, error) {
	open, busy := make(map[types.UID]*operation, len(ps.open)), sets.New[string]()
	for _, op := range ps.open {
		open[op.UID] = op
		if op.wasActive {
			busy.Insert(op.Spec.NodeName)
		}
	}
	all := records{budgets: budgets, byBudget: make(map[*api.NodeDisruptionBudget]*record, len(budgets))}
	for _, budget := range budgets {
		r := &record{nodes: map[types.UID]string{}, size: len(admittedAnnotation + "{}")}
		for key, value := range budget.Annotations {
			r.size += len(key) + len(value)
		}
		var listed map[types.UID]string
		if text, present := budget.Annotations[admittedAnnotation]; present {
			// A damaged record can go: active operations count whether listed or not.
			r.outdated = json.Unmarshal([]byte(text), &listed) != nil
		}
		for uid, node := range listed {
			op := open[uid]
			out := op != nil && op.wasActive
			pending := op != nil && !out && op.DeletionTimestamp == nil
			if !out && !pending && !busy.Has(node) {
				// The entry outlives its operation until the taint has gone, which an old
				// view of the node cannot tell from a taint that has yet to come.
				var err error
				out, err = ps.hasTaintNow(ctx, node)
				if err != nil {
					return all, err
				}
			}
			if out || pending {
				all.reserved = append(all.reserved, node)
			}
			// An operation still Pending keeps its entry only by being admitted again.
			if out {
				r.nodes[uid] = node
			} else {
				r.outdated = true
			}
		}
		all.byBudget[budget] = r
	}
	return all, nil
}

// add lists an admission on its budgets, or turns it into a refusal if one has no space.
func (all records) add(op *operation, admission nodeops.Admission) nodeops.Admission {
	size := len(op.UID) + len(op.Spec.NodeName) + len(`"":"",`)
	if i := slices.IndexFunc(admission.Budgets, func(budget *api.NodeDisruptionBudget) bool {
		return all.byBudget[budget].size+size > validation.TotalAnnotationSizeLimitB
	}); i >= 0 {
		ref := api.NodeDisruptionBudgetKind.RefOf(admission.Budgets[i])
		return nodeops.Admission{Reason: plan.ReasonTooLarge, On: ref, Message: fmt.Sprintf("the annotations of %s have no space for one more admission until an operation ends", ref)}
	}
	for _, budget := range admission.Budgets {
		r := all.byBudget[budget]
		r.nodes[op.UID], r.size, r.admitted = op.Spec.NodeName, r.size+size, append(r.admitted, op.Name)
	}
	return admission
}

func (ps *pass) writeRecords(all records) {
	var releases []plan.Step
	for _, budget := range all.budgets {
		if errs := budget.Validate(nil); len(errs) > 0 {
			ps.out.Wait(api.NodeDisruptionBudgetKind.RefOf(budget), plan.ReasonInvalid, "%v", errs.ToAggregate())
		}
		r := all.byBudget[budget]
		if len(r.admitted) == 0 && !r.outdated {
			continue
		}
		ps.dependsOnAll = true
		after := budget.DeepCopy()
		delete(after.Annotations, admittedAnnotation)
		if len(r.nodes) > 0 {
			text, _ := json.Marshal(r.nodes) // A map of strings always encodes.
			metav1.SetMetaDataAnnotation(&after.ObjectMeta, admittedAnnotation, string(text))
		}
		if step := api.NodeDisruptionBudgetKind.Patch(budget, after); len(r.admitted) > 0 {
			ps.out.Add(step.AsFence().Because(ReasonAdmitted, "it admits %s", brief.List(r.admitted)))
		} else {
			releases = append(releases, step.Because(plan.ReasonStatusChanged, "it forgets operations that are no longer active").InLane(step.Ref.String()))
		}
	}
	ps.out.Add(releases...)
}
