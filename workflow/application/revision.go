package application

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// defaultRevisionLimit is how many revisions are kept before the latest.
const defaultRevisionLimit = 10

func publishVersion(app *oam.Application) string {
	return app.Annotations[oam.PublishVersionAnnotation]
}

// revisionNumber returns the N of "name-vN", or 0.
func revisionNumber(name string) int64 {
	number, _ := strconv.ParseUint(name[strings.LastIndex(name, "v")+1:], 10, 62)
	return int64(number)
}

func ownerReferences(app *oam.Application) []metav1.OwnerReference {
	return []metav1.OwnerReference{oam.ApplicationKind.ControllerRef(app)}
}

// history is an Application's revisions.
type history struct {
	// revisions is newest first.
	revisions []*oam.ApplicationRevision
	// highest is the highest number in use, which may be that of an earlier
	// Application of the same name.
	highest int64
	// latest is the revision that the Application stands for. It is nil during deletion.
	latest *release
	// creates make latest and its components' revisions, if they are new.
	creates []plan.Step
}

func readHistory(v *view, fresh bool) (history, error) {
	all, err := oam.ApplicationRevisionKind.List(v.ctx, v.reader, plan.Query{
		Namespace: v.app.Namespace, Labels: labels.SelectorFromSet(labels.Set{oam.AppNameLabel: v.app.Name}), Fresh: fresh,
	})
	var h history
	for _, revision := range all {
		h.highest = max(h.highest, revisionNumber(revision.Name))
		if owner := metav1.GetControllerOfNoCopy(revision); owner == nil || owner.UID == v.app.UID {
			h.revisions = append(h.revisions, revision)
		}
	}
	slices.SortStableFunc(h.revisions, func(a, b *oam.ApplicationRevision) int {
		return cmp.Compare(revisionNumber(b.Name), revisionNumber(a.Name))
	})
	return h, err
}

// newest is nil if there is none, or if the status knows of a later one.
func (h history) newest(known *oam.Revision) *oam.ApplicationRevision {
	if len(h.revisions) == 0 || known != nil && known.Revision > revisionNumber(h.revisions[0].Name) {
		return nil
	}
	return h.revisions[0]
}

// settleRevision finds or makes the revision that a valid Application stands for.
func (p Planner) settleRevision(v *view) (h history, blocked *obstacle, err error) {
	if errs := p.Validate(v.app, nil); len(errs) > 0 {
		return h, obstruct(plan.ReasonInvalid, plan.Ref{}, "%v", errs.ToAggregate()), nil
	}
	var frozen *oam.ApplicationRevisionSpec
	// A cache may lack the revision that the pass before has made.
	for _, fresh := range []bool{false, true} {
		h, err = readHistory(v, fresh)
		if err != nil {
			return h, nil, err
		}
		frozen, blocked, err = p.freezeIfChanged(v, h.newest(v.app.Status.LatestRevision))
		if err != nil || blocked != nil {
			return h, blocked, err
		}
		if frozen == nil {
			return p.useRevision(v, h, h.revisions[0])
		}
	}
	return p.createRevision(v, h, frozen)
}

// freezeIfChanged returns the content of a new revision, or nil if latest still stands.
func (p Planner) freezeIfChanged(v *view, latest *oam.ApplicationRevision) (*oam.ApplicationRevisionSpec, *obstacle, error) {
	sameVersion := latest != nil && publishVersion(&latest.Spec.Application) == publishVersion(v.app)
	if sameVersion && publishVersion(v.app) != "" {
		return nil, nil, nil
	}
	frozen, blocked, err := freezeSources(v)
	if err != nil || blocked != nil {
		return nil, blocked, err
	}
	unchanged := false
	if sameVersion {
		unchanged, err = sameSources(frozen, &latest.Spec)
	}
	if err != nil || unchanged && v.app.Annotations[oam.AutoUpdateAnnotation] != "true" {
		return nil, nil, err
	}
	r, blocked := p.open(v, frozen)
	if blocked == nil {
		blocked, err = p.freezeDefinitions(v, frozen, r)
	}
	if err != nil || blocked != nil {
		return nil, blocked, err
	}
	if unchanged {
		if same, err := sameJSON(definitionSpecs(frozen), definitionSpecs(&latest.Spec)); err != nil || same {
			return nil, nil, err
		}
	}
	return frozen, nil, nil
}

// sameSources compares content and not hashes, so a revision that another
// controller made is taken over as it is.
func sameSources(now, then *oam.ApplicationRevisionSpec) (bool, error) {
	var sources [2]any
	for i, frozen := range []*oam.ApplicationRevisionSpec{now, then} {
		r, _ := openRelease(frozen)
		if r == nil {
			// It counts as new, and its fault is reported as that of a new revision.
			return false, nil
		}
		spec := r.spec
		spec.RolloutPlan, spec.Policies = nil, nil
		for _, policy := range r.policies {
			spec.Policies = append(spec.Policies, policy.AppPolicy)
		}
		sources[i] = []any{spec, workflowRef(&frozen.Application.Spec)}
	}
	return sameJSON(sources[0], sources[1])
}

// definitionSpecs leaves out the definitions' metadata, an edit of which makes no revision.
func definitionSpecs(frozen *oam.ApplicationRevisionSpec) map[string]any {
	specs := map[string]any{}
	for name, definition := range frozen.ComponentDefinitions {
		specs["component/"+name] = definition.Spec
	}
	for name, definition := range frozen.WorkloadDefinitions {
		specs["workload/"+name] = definition.Spec
	}
	for name, definition := range frozen.TraitDefinitions {
		specs["trait/"+name] = definition.Spec
	}
	for name, definition := range frozen.ScopeDefinitions {
		specs["scope/"+name] = definition.Spec
	}
	for name, definition := range frozen.PolicyDefinitions {
		specs["policy/"+name] = definition.Spec
	}
	for name, definition := range frozen.WorkflowStepDefinitions {
		// KubeVela freezes these too.
		if !builtInSteps.Has(name) {
			specs["step/"+name] = definition.Spec
		}
	}
	return specs
}

func (p Planner) useRevision(v *view, h history, revision *oam.ApplicationRevision) (_ history, _ *obstacle, err error) {
	r, blocked := p.open(v, &revision.Spec)
	if blocked == nil {
		blocked = p.requireTemplates(r)
	}
	if blocked != nil {
		return h, blocked, nil
	}
	r.object, r.componentRevisions = revision, componentRevisionsOf(revision)
	r.Revision = oam.Revision{Name: revision.Name, Revision: revisionNumber(revision.Name), RevisionHash: revision.Labels[oam.AppRevisionHashLabel]}
	h.latest = r
	if r.componentRevisions == nil {
		r.componentRevisions, h.creates, err = settleComponentRevisions(v, r)
	}
	return h, nil, err
}

func (p Planner) createRevision(v *view, h history, frozen *oam.ApplicationRevisionSpec) (history, *obstacle, error) {
	hash, err := hashOf([]any{frozen.Application.Spec, frozen.Workflow, frozen.Policies, definitionSpecs(frozen)})
	if err != nil {
		return h, nil, err
	}
	number := h.highest + 1
	if known := v.app.Status.LatestRevision; known != nil && known.Revision > h.highest {
		// The revision was deleted. If nothing has changed, it comes back and the run goes on.
		number = known.Revision
		if known.RevisionHash != hash {
			number++
		}
	}
	revision := &oam.ApplicationRevision{Spec: *frozen, ObjectMeta: metav1.ObjectMeta{
		Name: fmt.Sprintf("%s-v%d", v.app.Name, number), Namespace: v.app.Namespace, OwnerReferences: ownerReferences(v.app),
		Labels: map[string]string{oam.AppNameLabel: v.app.Name, oam.AppRevisionHashLabel: hash},
	}}
	h, blocked, err := p.useRevision(v, h, revision)
	if err != nil || blocked != nil {
		return h, blocked, err
	}
	names, err := json.Marshal(h.latest.componentRevisions)
	revision.Annotations = map[string]string{annotationComponentRevisions: string(names)}
	h.creates = append(h.creates, oam.ApplicationRevisionKind.Create(revision).Because(ReasonRevisionCreated, "freeze the spec and its definitions"))
	h.revisions = slices.Insert(h.revisions, 0, revision)
	return h, nil, err
}

// prune deletes the revisions past the limit that no tracker names.
func (h history) prune(v *view, t *trackers) ([]plan.Step, error) {
	limit := defaultRevisionLimit
	for _, settings := range settingsOf[garbageCollect](h.latest.policies) {
		limit = ptr.Deref(settings.ApplicationRevisionLimit, limit)
	}
	tracked := sets.New[string]()
	for _, tracker := range t.all {
		tracked.Insert(t.revisionOf(tracker))
	}
	var kept []*oam.ApplicationRevision
	var deletes []plan.Step
	for i, revision := range h.revisions {
		if i <= limit || tracked.Has(revision.Name) {
			kept = append(kept, revision)
		} else if revision.DeletionTimestamp == nil {
			deletes = append(deletes, oam.ApplicationRevisionKind.Delete(revision).Because(ReasonRevisionPruned, "only %d older revisions are kept", limit).InLane(laneHistory))
		}
	}
	if len(deletes) == 0 {
		return nil, nil
	}
	records, err := pruneComponentRevisions(v, kept)
	return append(records, deletes...), err
}

// laneHistory keeps the upkeep of revisions from holding anything else up.
const laneHistory = "history"

func (r *release) markSucceeded() []plan.Step {
	if r.object.Status.Succeeded {
		return nil
	}
	after := *r.object
	after.Status.Succeeded = true
	return []plan.Step{oam.ApplicationRevisionKind.Status(r.object, &after).Because(plan.ReasonStatusChanged, "its run succeeded").InLane(laneHistory)}
}
