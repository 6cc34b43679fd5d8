package podtransitionrule

import (
	"context"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/apirules/rulefield"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/match"
	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// snapshot is one namespace as one plan sees it.
type snapshot struct {
	now time.Time
	// objects holds those that are not being deleted, by name.
	objects []*ruleObject
	rules   []transition.Rule
	origins map[string]origin
	// pods is sorted by name, and members lines up with it.
	pods    []pod
	members []transition.Member
	byName  map[string]*pod
	plan    plan.Plan
}

// ruleObject is a PodTransitionRule with what this plan has worked out for it.
type ruleObject struct {
	*v1alpha1.PodTransitionRule
	selector labels.Selector
	targets  []*pod
	// noteKey is the annotation that shows its verdict on each target.
	noteKey  string
	missing  int
	webhooks []*webhook
	// superseded holds the pods whose stored entries are about an earlier operation.
	superseded sets.Set[*pod]
	// next is the status to store, and unstored is set if it is too large for that.
	next     v1alpha1.PodTransitionRuleStatus
	unstored bool
}

// origin says where a rule of the core came from.
type origin struct {
	object *ruleObject
	// name is empty for the stand-in of an invalid object.
	name    string
	budget  bool
	webhook *webhook
}

// pod is a pod with what this plan has worked out for it.
type pod struct {
	*corev1.Pod
	member *transition.Member
	owner  *owner
	// arrived is when its latest operation reached the stage.
	arrived time.Time
	// atCheckpoint is set if that stage is one of the lifecycle's.
	atCheckpoint bool
	verdict      *transition.Decision
	// strayNotes lists its annotations of objects that are gone or do not select it.
	strayNotes []string
}

func (p *pod) waiting() bool { return p.member.Stage != "" }

func (p Planner) readSnapshot(ctx context.Context, v *view, objects []*v1alpha1.PodTransitionRule, now time.Time) (*snapshot, error) {
	s := &snapshot{now: now, origins: map[string]origin{}}
	for _, object := range objects {
		if object.DeletionTimestamp == nil {
			s.objects = append(s.objects, &ruleObject{PodTransitionRule: object, selector: match.Selector(object.Spec.Selector), noteKey: podrecord.VerdictKey(object.Name)})
		}
	}
	if err := s.addPods(ctx, v); err != nil {
		return nil, err
	}
	for _, o := range s.objects {
		s.addRules(p, o)
	}
	conditions := slices.Sorted(maps.Keys(p.Conditions))
	for i := range s.pods {
		s.locate(&s.pods[i], p, conditions)
	}
	for _, o := range s.objects {
		s.restorePassedRules(o)
	}
	return s, nil
}

// addPods takes in the pods in view, and works out how many their CollaSets lack.
func (s *snapshot) addPods(ctx context.Context, v *view) (err error) {
	var owners []*owner
	byUID := map[types.UID]*owner{}
	s.pods, s.members, s.byName = make([]pod, len(v.pods)), make([]transition.Member, len(v.pods)), make(map[string]*pod, len(v.pods))
	for i, stored := range v.pods {
		s.members[i] = transition.Member{Name: stored.Name, Labels: stored.Labels, Available: available(stored)}
		s.pods[i] = pod{Pod: stored, member: &s.members[i]}
		s.byName[stored.Name] = &s.pods[i]
		s.pods[i].findCheckpoint()
		s.addTarget(&s.pods[i])
		ref := metav1.GetControllerOfNoCopy(stored)
		if ref == nil {
			continue
		}
		o, known := byUID[ref.UID]
		if !known {
			o, err = v.readOwner(ctx, ref)
			if err != nil {
				return err
			}
			byUID[ref.UID], owners = o, append(owners, o)
		}
		if o != nil {
			o.missing = max(o.missing-1, 0)
			s.pods[i].owner, s.members[i].Unbudgeted = o, o.set.DeletionTimestamp != nil
		}
	}
	for _, o := range owners {
		if o != nil && o.missing > 0 {
			others, err := s.countOthers(ctx, v, o.set)
			if err != nil {
				return err
			}
			o.missing = max(o.missing-others, 0)
		}
	}
	return nil
}

// available goes by Ready alone for an uncontrolled pod, which never gets the label.
func available(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp == nil && pods.Ready(pod) && (!lifecycle.Controlled(pod) || lifecycle.Available(pod))
}

// addTarget adds a pod to the targets of the objects that select it. It also finds the
// pod's stray notes.
func (s *snapshot) addTarget(target *pod) {
	for _, o := range s.objects {
		if o.selector.Matches(labels.Set(target.Labels)) {
			o.targets = append(o.targets, target)
		}
	}
	for key := range target.Annotations {
		if !podrecord.IsVerdictKey(key) {
			continue
		}
		o := s.objectOfNote(key)
		if o == nil || !o.selector.Matches(labels.Set(target.Labels)) {
			target.strayNotes = append(target.strayNotes, key)
		}
	}
}

// objectOfNote returns the object whose notes go under a key, or nil. Two long names can
// share a hash. The first keeps the key, or both would rewrite it.
func (s *snapshot) objectOfNote(key string) *ruleObject {
	if i := slices.IndexFunc(s.objects, func(o *ruleObject) bool { return o.noteKey == key }); i >= 0 {
		return s.objects[i]
	}
	return nil
}

func (s *snapshot) addRules(p Planner, o *ruleObject) {
	counted := map[*owner]bool{}
	for _, target := range o.targets {
		if target.owner != nil && !counted[target.owner] {
			counted[target.owner] = true
			o.missing += target.owner.missing
		}
	}
	extra, faults := p.check(o.PodTransitionRule)
	if len(faults) > 0 {
		s.plan.Wait(o.ref(), plan.ReasonInvalid, "holds every pod that it selects until it is mended: %s", brief.Message(faults.ToAggregate().Error()))
		for _, rule := range refusalsOf(o, p.allStageNames()) {
			s.rules, s.origins[rule.Name] = append(s.rules, rule), origin{object: o}
		}
		return
	}
	for _, rule := range rulesOf(o, extra) {
		s.rules = append(s.rules, rule)
		s.origins[rule.Name] = origin{object: o, name: rule.Name[len(ruleID(o.Name, "")):], budget: rule.Budget != nil}
	}
	for i := range o.Spec.Rules {
		if spec := &o.Spec.Rules[i]; spec.Webhook != nil {
			w := newWebhook(s, o, spec)
			o.webhooks = append(o.webhooks, w)
			s.origins[w.id] = origin{object: o, name: spec.Name, webhook: w}
		}
	}
}

func (o *ruleObject) ref() plan.Ref { return v1alpha1.PodTransitionRuleKind.RefOf(o.PodTransitionRule) }

func (p *pod) findCheckpoint() {
	if at, waiting := lifecycle.WaitingAt(p.Pod); waiting {
		p.member.Stage, p.member.Since, p.member.Conditions = at.Stage, at.First, at.Types
		p.arrived, p.atCheckpoint = at.Last, true
	}
}

// locate finds any other stage that a pod waits in, and what decides which rules judge it.
func (s *snapshot) locate(target *pod, p Planner, conditions []string) {
	m := target.member
	for _, stage := range p.Stages {
		if !target.waiting() && target.DeletionTimestamp == nil && stage.Waiting != nil {
			if since, waiting := stage.Waiting(target.Pod); waiting {
				m.Stage, m.Since, target.arrived = stage.Name, since, since
			}
		}
	}
	if !target.waiting() {
		return
	}
	for _, name := range conditions {
		if holds := p.Conditions[name]; holds != nil && holds(target.Pod) {
			m.Conditions = append(m.Conditions, name)
		}
	}
	for _, name := range s.skippedBy(target.Pod) {
		for _, o := range s.objects {
			m.Skip = append(m.Skip, ruleID(o.Name, name))
		}
	}
}

func (s *snapshot) skippedBy(pod *corev1.Pod) []string {
	skipped, err := podrecord.SkippedRules(pod)
	if err != nil {
		s.plan.Warn(kube.PodKind.RefOf(pod), plan.ReasonInvalid, `skips no rule: annotation %s must be JSON such as {"skipRules":["NAME"]}`,
			v1alpha1.AnnotationPodSkipRuleConditions)
	}
	return skipped
}

// restorePassedRules gives waiting pods the slots and approvals that an object has on record.
func (s *snapshot) restorePassedRules(o *ruleObject) {
	o.superseded = sets.New[*pod]()
	for _, detail := range o.Status.Details {
		if detail == nil {
			continue
		}
		target := s.byName[detail.Name]
		if target != nil && rulefield.Supersedes(target.arrived, detail.ArrivalTime) {
			o.superseded.Insert(target)
		}
		if o.remembers(target) && detail.Stage == target.member.Stage {
			for _, name := range detail.PassedRules {
				target.member.PassedRules = append(target.member.PassedRules, ruleID(o.Name, name))
			}
		}
	}
}

// remembers reports whether what the stored status says under a pod's name is about
// its present wait.
func (o *ruleObject) remembers(target *pod) bool {
	return target != nil && target.waiting() && rulefield.Covers(o.Status.UpdateTime, target.arrived) && !o.superseded.Has(target)
}
