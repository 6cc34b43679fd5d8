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

func (p *pass) ownerReferences() []metav1.OwnerReference {
	return []metav1.OwnerReference{oam.ApplicationKind.ControllerRef(p.app)}
}

// readRevisions returns the highest number in use, which may be that of an earlier
// Application of the same name.
func (p *pass) readRevisions(fresh bool) (highest int64, err error) {
	all, err := oam.ApplicationRevisionKind.List(p.ctx, p.reader, plan.Query{
		Namespace: p.app.Namespace, Labels: labels.SelectorFromSet(labels.Set{oam.AppNameLabel: p.app.Name}), Fresh: fresh,
	})
	p.revisions = nil
	for _, revision := range all {
		highest = max(highest, revisionNumber(revision.Name))
		if owner := metav1.GetControllerOfNoCopy(revision); owner == nil || owner.UID == p.app.UID {
			p.revisions = append(p.revisions, revision)
		}
	}
	slices.SortStableFunc(p.revisions, func(a, b *oam.ApplicationRevision) int {
		return cmp.Compare(revisionNumber(b.Name), revisionNumber(a.Name))
	})
	return highest, err
}

// latestRevision is nil if there is none, or if the status knows of a later one.
func (p *pass) latestRevision() *oam.ApplicationRevision {
	if len(p.revisions) == 0 {
		return nil
	}
	if known := p.status.LatestRevision; known != nil && known.Revision > revisionNumber(p.revisions[0].Name) {
		return nil
	}
	return p.revisions[0]
}

// settleRevision finds or makes the revision that the Application stands for.
func (p *pass) settleRevision() (*obstacle, error) {
	var (
		frozen  *oam.ApplicationRevisionSpec
		highest int64
	)
	// A cache may lack the revision that the pass before has made.
	for _, fresh := range []bool{false, true} {
		var blocked *obstacle
		var err error
		if highest, err = p.readRevisions(fresh); err != nil {
			return nil, err
		}
		if frozen, blocked, err = p.freezeIfChanged(p.latestRevision()); err != nil || blocked != nil {
			return blocked, err
		}
		if frozen == nil {
			return p.useRevision(p.latestRevision())
		}
	}
	return p.createRevision(frozen, highest)
}

// freezeIfChanged returns the content of a new revision, or nil if latest still stands.
func (p *pass) freezeIfChanged(latest *oam.ApplicationRevision) (*oam.ApplicationRevisionSpec, *obstacle, error) {
	sameVersion := latest != nil && publishVersion(&latest.Spec.Application) == publishVersion(p.app)
	if sameVersion && publishVersion(p.app) != "" {
		return nil, nil, nil
	}
	frozen, blocked, err := p.freezeSources()
	if err != nil || blocked != nil {
		return nil, blocked, err
	}
	unchanged := false
	if sameVersion {
		if unchanged, err = sameSources(frozen, &latest.Spec); err != nil {
			return nil, nil, err
		}
	}
	if unchanged && p.app.Annotations[oam.AutoUpdateAnnotation] != "true" {
		return nil, nil, nil
	}
	r, blocked := p.open(frozen)
	if blocked == nil {
		blocked, err = p.freezeDefinitions(frozen, r)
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
	return specs
}

func (p *pass) useRevision(revision *oam.ApplicationRevision) (*obstacle, error) {
	r, blocked := p.open(&revision.Spec)
	if blocked != nil {
		return blocked, nil
	}
	r.object, r.componentRevisions = revision, componentRevisionsOf(revision)
	r.Revision = oam.Revision{Name: revision.Name, Revision: revisionNumber(revision.Name), RevisionHash: revision.Labels[oam.AppRevisionHashLabel]}
	p.release = r
	for _, policy := range r.policies {
		if policy.unknown != "" {
			p.warnUnsupported("policy "+policy.Name, policy.unknown)
		}
	}
	if r.componentRevisions != nil {
		return nil, nil
	}
	return nil, p.settleComponentRevisions()
}

func (p *pass) createRevision(frozen *oam.ApplicationRevisionSpec, highest int64) (*obstacle, error) {
	hash, err := hashOf([]any{frozen.Application.Spec, frozen.Workflow, frozen.Policies, definitionSpecs(frozen)})
	if err != nil {
		return nil, err
	}
	number := highest + 1
	if known := p.status.LatestRevision; known != nil && known.Revision > highest {
		// The revision was deleted. If nothing has changed, it comes back and the run goes on.
		if number = known.Revision; known.RevisionHash != hash {
			number++
		}
	}
	revision := &oam.ApplicationRevision{Spec: *frozen, ObjectMeta: metav1.ObjectMeta{
		Name: fmt.Sprintf("%s-v%d", p.app.Name, number), Namespace: p.app.Namespace, OwnerReferences: p.ownerReferences(),
		Labels: map[string]string{oam.AppNameLabel: p.app.Name, oam.AppRevisionHashLabel: hash},
	}}
	if blocked, err := p.useRevision(revision); err != nil || blocked != nil {
		return blocked, err
	}
	names, err := json.Marshal(p.release.componentRevisions)
	if err != nil {
		return nil, err
	}
	revision.Annotations = map[string]string{annotationComponentRevisions: string(names)}
	p.first.Add(oam.ApplicationRevisionKind.Create(revision).Because(ReasonRevisionCreated, "freeze the spec and its definitions"))
	p.revisions = slices.Insert(p.revisions, 0, revision)
	return nil, nil
}

func (p *pass) pruneRevisions() error {
	limit := defaultRevisionLimit
	for _, settings := range settingsOf[garbageCollect](p.release.policies) {
		if settings.ApplicationRevisionLimit != nil {
			limit = *settings.ApplicationRevisionLimit
		}
	}
	tracked := sets.New[string]()
	for _, tracker := range p.trackers.all {
		tracked.Insert(p.revisionOf(tracker))
	}
	var kept, pruned []*oam.ApplicationRevision
	for i, revision := range p.revisions {
		if i <= limit || tracked.Has(revision.Name) {
			kept = append(kept, revision)
		} else if revision.DeletionTimestamp == nil {
			pruned = append(pruned, revision)
		}
	}
	if len(pruned) == 0 {
		return nil
	}
	if err := p.pruneComponentRevisions(kept); err != nil {
		return err
	}
	for _, revision := range pruned {
		p.last.Add(oam.ApplicationRevisionKind.Delete(revision).Because(ReasonRevisionPruned, "only %d older revisions are kept", limit).InLane(laneHistory))
	}
	return nil
}

// laneHistory keeps the upkeep of revisions from holding anything else up.
const laneHistory = "history"

func (p *pass) markRevisionSucceeded() {
	if before := p.release.object; !before.Status.Succeeded {
		after := *before
		after.Status.Succeeded = true
		p.last.Add(oam.ApplicationRevisionKind.Status(before, &after).Because(plan.ReasonStatusChanged, "its run succeeded").InLane(laneHistory))
	}
}
