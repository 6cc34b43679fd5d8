package definition

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// history plans the revisions of one valid definition.
type history struct {
	reader plan.Reader
	definition
	ref   plan.Ref
	limit int
}

func (h history) labels() labels.Set { return labels.Set{h.label: brief.KeyName(h.ref.Name)} }

// plan sets the definition's latest revision, and returns the writes to its revisions.
func (h history) plan(ctx context.Context, out *plan.Plan) ([]plan.Step, error) {
	revisions, err := oam.DefinitionRevisionKind.List(ctx, h.reader, plan.Query{Namespace: h.ref.Namespace, Labels: h.labels().AsSelector()})
	if err != nil {
		return nil, err
	}
	slices.SortStableFunc(revisions, func(a, b *oam.DefinitionRevision) int { return cmp.Compare(b.Spec.Revision, a.Spec.Revision) })
	for wanted := h.propose(revisions); ; {
		existing, found, err := oam.DefinitionRevisionKind.Get(ctx, h.reader, h.ref.Namespace, wanted.Name)
		if err == nil && !found {
			// The status is written first, and must not name a revision that holds another spec.
			existing, found, err = oam.DefinitionRevisionKind.GetFresh(ctx, h.reader, h.ref.Namespace, wanted.Name)
		}
		switch {
		case err != nil:
			return nil, err
		case !found:
			*h.latest = &wanted
			return []plan.Step{h.create(wanted)}, nil
		case h.isFrozenIn(existing):
			*h.latest = &oam.Revision{Name: existing.Name, Revision: existing.Spec.Revision, RevisionHash: existing.Spec.RevisionHash}
			return h.prune(ctx, revisions, existing.Name)
		case h.version != "":
			out.WaitOn(h.ref, oam.DefinitionRevisionKind.RefOf(existing), ReasonVersionTaken,
				"DefinitionRevision %s holds another spec and is never rewritten; give this one a new version", existing.Name)
			return nil, nil
		}
		// Definitions of different kinds may share a name, and so the names of their revisions.
		wanted.Revision++
		wanted.Name = h.nameOf(wanted.Revision)
	}
}

// propose returns the revision that should hold the spec. revisions is newest first.
func (h history) propose(revisions []*oam.DefinitionRevision) oam.Revision {
	wanted := oam.Revision{RevisionHash: hashOf(h.frozen)}
	if recorded := *h.latest; recorded != nil {
		if recorded.RevisionHash == wanted.RevisionHash && recorded.Name == h.nameOf(recorded.Revision) {
			return *recorded
		}
		wanted.Revision = recorded.Revision
	}
	// A cache may lack the newest revision, of which the status knows.
	if len(revisions) > 0 && revisions[0].Spec.Revision >= wanted.Revision {
		newest := revisions[0]
		// Another controller's hash differs from ours, so the specs are compared.
		if h.isFrozenIn(newest) && (h.version == "" || newest.Name == h.nameOf(0)) {
			wanted.Name, wanted.Revision = newest.Name, newest.Spec.Revision
			return wanted
		}
		wanted.Revision = newest.Spec.Revision
	}
	wanted.Revision = max(wanted.Revision, 0) + 1
	wanted.Name = h.nameOf(wanted.Revision)
	return wanted
}

func (h history) nameOf(number int64) string {
	return h.ref.Name + "-v" + cmp.Or(h.version, fmt.Sprint(number))
}

func (h history) isFrozenIn(revision *oam.DefinitionRevision) bool {
	return revision.Spec.DefinitionType == h.frozen.DefinitionType && hashOf(revision.Spec) == hashOf(h.frozen)
}

func (h history) create(wanted oam.Revision) plan.Step {
	revision := &oam.DefinitionRevision{
		ObjectMeta: metav1.ObjectMeta{Name: wanted.Name, Namespace: h.ref.Namespace, Labels: h.labels()},
		Spec:       h.frozen,
	}
	revision.Spec.Revision, revision.Spec.RevisionHash = wanted.Revision, wanted.RevisionHash
	return oam.DefinitionRevisionKind.Create(revision).Because(ReasonRevisionCreated, "keep this spec of the %s", h.ref.GVK.Kind)
}

// hashOf returns 16 hex digits over the definition's spec in canonical JSON. The result is stored in clusters.
func hashOf(frozen oam.DefinitionRevisionSpec) string {
	var spec any
	switch frozen.DefinitionType {
	case oam.ComponentType:
		spec = frozen.ComponentDefinition.Spec
	case oam.TraitType:
		spec = frozen.TraitDefinition.Spec
	case oam.PolicyType:
		spec = frozen.PolicyDefinition.Spec
	case oam.WorkflowStepType:
		spec = frozen.WorkflowStepDefinition.Spec
	}
	// The spec was decoded from JSON, so this cannot fail. Going through a tree sorts the keys of raw fields.
	data, _ := json.Marshal(spec)
	var tree any
	_ = json.Unmarshal(data, &tree)
	data, _ = json.Marshal(tree)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8])
}
