package transition

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
)

// The stages of the pod lifecycle. Any other name works as well; a member at a
// stage that no rule has passes.
const (
	// PreCheck comes before a disruption.
	PreCheck = "PreCheck"
	// PostCheck comes before a member returns to service.
	PostCheck = "PostCheck"
)

// Member is one of the things that rules count and judge.
type Member struct {
	// Name is unique among the members.
	Name   string
	Labels map[string]string
	// Available is set for a member in service. One that is not costs a budget nothing
	// more, so it always has room.
	Available bool
	// Unbudgeted gives an available member room in every budget. It is still counted.
	Unbudgeted bool

	// Stage is where the member waits to be judged. If empty, it is only counted.
	Stage string
	// Since is when it began to wait. The earliest goes first.
	Since time.Time
	// Conditions lists what holds for it, such as the type of its operation.
	Conditions []string
	// Skip names the rules that do not judge it.
	Skip []string
	// PassedRules is that of its last [Decision] in this stage, plus the Approval rules
	// that have approved it since. This is how slots and approvals are kept.
	PassedRules []string
}

// Rule is one check, and the members that it applies to.
type Rule struct {
	// Name is unique among the rules.
	Name string
	// Selector chooses the members that the rule counts and judges. Nil means all.
	Selector labels.Selector
	// Stage defaults to [PreCheck].
	Stage string
	// Filter, if set, narrows who is judged, but not who is counted.
	Filter labels.Selector
	// Conditions, if any, narrows it to members that have one of them.
	Conditions []string

	// Exactly one of the following is set. The first three are tried first, so that a
	// member which fails one uses no budget.

	// Requires passes the members whose labels match.
	Requires labels.Selector
	// Windows passes members while one of them is open.
	Windows Windows
	// Check passes the members for which it returns true. It must be a pure function.
	Check func(Member) (ok bool, why string)
	// Budget passes as many members as may be unavailable at once.
	Budget *Budget
	// Approval passes the members that list the rule in PassedRules. Such rules come
	// last, one after another, so that nobody is asked about a member that cannot go.
	Approval bool
}

func (r *Rule) covers(m *Member) bool {
	return r.Selector == nil || r.Selector.Matches(labels.Set(m.Labels))
}

// judges reports whether the rule applies to a member that waits at the stage.
func (r *Rule) judges(m *Member, stage string) bool {
	return cmp.Or(r.Stage, PreCheck) == stage && r.covers(m) && !slices.Contains(m.Skip, r.Name) &&
		(r.Filter == nil || r.Filter.Matches(labels.Set(m.Labels))) &&
		(len(r.Conditions) == 0 || slices.ContainsFunc(r.Conditions, func(c string) bool { return slices.Contains(m.Conditions, c) }))
}

// Validate lists what is wrong with the rule, taking path as its place.
func (r *Rule) Validate(path *field.Path) (errs field.ErrorList) {
	checks := 0
	for _, set := range []bool{r.Requires != nil, len(r.Windows) > 0, r.Check != nil, r.Budget != nil, r.Approval} {
		if set {
			checks++
		}
	}
	if checks != 1 {
		errs = append(errs, field.Invalid(path, r.Name, "set exactly one of Requires, Windows, Check, Budget and Approval"))
	}
	if misspelt(r.Stage) {
		errs = append(errs, invalidStage(path, r.Stage))
	}
	if r.Budget != nil {
		errs = append(errs, r.Budget.validate(path.Child("Budget"))...)
	}
	errs = append(errs, r.Windows.Validate(path.Child("Windows"))...)
	return errs
}

// misspelt finds a built-in stage in other letter case, at which no rule would judge.
func misspelt(stage string) bool {
	return stage != PreCheck && stage != PostCheck && (strings.EqualFold(stage, PreCheck) || strings.EqualFold(stage, PostCheck))
}

func invalidStage(parent *field.Path, stage string) *field.Error {
	return field.Invalid(parent.Child("Stage"), stage, "must be spelt "+PreCheck+" or "+PostCheck)
}

func validateRules(rules []Rule) (errs field.ErrorList) {
	names := sets.New[string]()
	for i := range rules {
		path := field.NewPath("Rules").Index(i)
		errs = append(errs, check.UniqueName(path.Child("Name"), rules[i].Name, names)...)
		errs = append(errs, rules[i].Validate(path)...)
	}
	return errs
}
