package definition

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// prune deletes the revisions past the limit that nothing pins. revisions is newest first.
func (h history) prune(ctx context.Context, revisions []*oam.DefinitionRevision, latest string) ([]plan.Step, error) {
	old := revisions[min(h.limit, len(revisions)):]
	old = slices.DeleteFunc(old, func(r *oam.DefinitionRevision) bool { return r.Name == latest || r.DeletionTimestamp != nil })
	// A cache may lack a new pin, so what it lets go is confirmed past it.
	for _, fresh := range []bool{false, true} {
		if len(old) == 0 {
			return nil, nil
		}
		pinned, err := readPins(ctx, h.reader, plan.Query{Fresh: fresh})
		// Any tenant's Application may be undecodable, and may pin anything. That puts off only the pruning.
		if bad := (*plan.DecodeError)(nil); errors.As(err, &bad) {
			return nil, nil
		}
		if err != nil {
			return nil, err
		}
		old = slices.DeleteFunc(old, func(r *oam.DefinitionRevision) bool { return pinned.Has(r.Name) })
	}
	var steps []plan.Step
	for _, revision := range old {
		steps = append(steps, oam.DefinitionRevisionKind.Delete(revision).InLane(revision.Name).
			Because(ReasonRevisionPruned, "it is older than the last %d, and no Application pins it", h.limit))
	}
	return steps, nil
}

// readPins returns the names of the revisions that any Application, or a revision of one, pins.
func readPins(ctx context.Context, r plan.Reader, q plan.Query) (sets.Set[string], error) {
	applications, err := oam.ApplicationKind.List(ctx, r, q)
	if err != nil {
		return nil, err
	}
	revisions, err := oam.ApplicationRevisionKind.List(ctx, r, q)
	if err != nil {
		return nil, err
	}
	var types []string
	for _, application := range applications {
		types = appendTypes(types, application.Spec)
	}
	for _, revision := range revisions {
		types = appendTypes(types, revision.Spec.Application.Spec)
		// These also hold the types that only a policy or a Workflow names.
		types = slices.AppendSeq(types, maps.Keys(revision.Spec.ComponentDefinitions))
		types = slices.AppendSeq(types, maps.Keys(revision.Spec.TraitDefinitions))
		types = slices.AppendSeq(types, maps.Keys(revision.Spec.WorkflowStepDefinitions))
	}
	pinned := sets.New[string]()
	for _, typeName := range types {
		if name, version, ok := strings.Cut(typeName, "@"); ok {
			pinned.Insert(name + "-" + version)
		}
	}
	return pinned, nil
}

func appendTypes(types []string, spec oam.ApplicationSpec) []string {
	for _, component := range spec.Components {
		types = append(types, component.Type)
		for _, trait := range component.Traits {
			types = append(types, trait.Type)
		}
	}
	for _, policy := range spec.Policies {
		types = append(types, policy.Type)
	}
	if spec.Workflow != nil {
		for _, step := range spec.Workflow.Steps {
			types = append(types, step.Type)
			for _, sub := range step.SubSteps {
				types = append(types, sub.Type)
			}
		}
	}
	return types
}
