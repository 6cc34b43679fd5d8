package application

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// objectOperations are those of vela/kube. Each writes once in a run. After that it only
// reads, so that one which follows may change or delete the same object.
type objectOperations struct{ *templateRun }

type objectParams struct {
	Cluster string         `json:"cluster"`
	Value   map[string]any `json:"value"`
}

type objectFilter struct {
	Namespace      string            `json:"namespace"`
	MatchingLabels map[string]string `json:"matchingLabels"`
}

// forCUE returns an object without the bulk that no template reads.
func forCUE(obj *unstructured.Unstructured) map[string]any {
	fields, metadata := maps.Clone(obj.Object), maps.Clone(tree.MapAt(obj.Object, "metadata"))
	delete(metadata, "managedFields")
	if metadata != nil {
		fields["metadata"] = metadata
	}
	return fields
}

func allForCUE(objects []*unstructured.Unstructured) []any {
	all := make([]any, len(objects))
	for i, obj := range objects {
		all[i] = forCUE(obj)
	}
	return all
}

// target names the object of a manifest, or all of its kind in a namespace if it has no name.
// A kind may be in any case, as "pod" is in KubeVela's own definitions.
func (t objectOperations) target(op *render.Operation, cluster string, value map[string]any, namespace, name string) (plan.Ref, *workflow.StepResult, error) {
	gvk := schema.FromAPIVersionAndKind(tree.TextAt(value, "apiVersion"), tree.TextAt(value, "kind"))
	if gvk.Version == "" || gvk.Kind == "" {
		return plan.Ref{}, faulty(op, "the object needs apiVersion and kind").stop, nil
	}
	if unknown, err := t.view.requireCluster(cluster); err != nil || unknown != nil {
		return plan.Ref{}, unknown, err
	}
	catalog, err := t.view.catalog(member(cluster), t.release.definitions)
	if err != nil {
		return plan.Ref{}, nil, err
	}
	for _, info := range catalog.Kinds {
		if info.GVK.Group == gvk.Group && strings.EqualFold(info.GVK.Kind, gvk.Kind) {
			gvk.Kind = info.GVK.Kind
		}
	}
	return t.locate(cluster, gvk, namespace, name)
}

// find reads the one object that a manifest names. It is nil if there is none.
func (t objectOperations) find(op *render.Operation, params objectParams) (ref plan.Ref, live *unstructured.Unstructured, stop *workflow.StepResult, err error) {
	name := tree.TextAt(params.Value, "metadata", "name")
	if name == "" {
		return ref, nil, faulty(op, "the object needs metadata.name").stop, nil
	}
	ref, stop, err = t.target(op, params.Cluster, params.Value, tree.TextAt(params.Value, "metadata", "namespace"), name)
	if err != nil || stop != nil {
		return ref, nil, stop, err
	}
	found, stop, err := t.view.list(ref, nil)
	if len(found) > 0 {
		live = found[0]
	}
	return ref, live, stop, err
}

func (t objectOperations) read(op *render.Operation, params objectParams) (outcome, error) {
	ref, live, stop, err := t.find(op, params)
	switch {
	case err != nil || stop != nil:
		return outcome{stop: stop}, err
	case live == nil:
		return outcome{returns: map[string]any{"value": params.Value, "err": fmt.Sprintf("%s not found", ref)}}, nil
	}
	return outcome{returns: map[string]any{"value": forCUE(live)}}, nil
}

type listParams struct {
	Cluster  string         `json:"cluster"`
	Resource map[string]any `json:"resource"`
	Filter   objectFilter   `json:"filter"`
}

func (t objectOperations) list(op *render.Operation, params listParams) (outcome, error) {
	ref, stop, err := t.target(op, params.Cluster, params.Resource, cmp.Or(params.Filter.Namespace, t.view.app.Namespace), "")
	if err != nil || stop != nil {
		return outcome{stop: stop}, err
	}
	everywhere := params.Filter.Namespace == "" && ref.Namespace != ""
	if everywhere {
		ref.Namespace = ""
	}
	found, stop, err := t.view.list(ref, params.Filter.MatchingLabels)
	if stop != nil && everywhere && stop.Reason == plan.ReasonOutOfReach {
		stop.Message = fmt.Sprintf("give %s a filter.namespace, or it lists all namespaces; %s", op.Path, stop.Message)
	}
	values := map[string]any{"apiVersion": ref.GVK.GroupVersion().String(), "kind": ref.GVK.Kind + "List", "items": allForCUE(found)}
	return outcome{stop: stop, returns: map[string]any{"values": values}}, err
}

func (t objectOperations) apply(op *render.Operation, params objectParams) (o outcome, err error) {
	if op.Patch != nil {
		if params.Value, err = render.PatchObject(params.Value, op.Patch); err != nil {
			return faulty(op, "patch: %v", err), nil
		}
	}
	live, o, err := t.applyOnce(op, params.Cluster, params.Value)
	if len(live) > 0 {
		o.returns = map[string]any{"value": forCUE(live[0])}
	}
	return o, err
}

type parallelParams struct {
	Cluster string           `json:"cluster"`
	Value   []map[string]any `json:"value"`
}

func (t objectOperations) applyInParallel(op *render.Operation, params parallelParams) (outcome, error) {
	live, o, err := t.applyOnce(op, params.Cluster, params.Value...)
	o.returns = map[string]any{"value": allForCUE(live)}
	return o, err
}

// applyOnce returns the live objects once they have been given the manifests.
func (t objectOperations) applyOnce(op *render.Operation, cluster string, manifests ...map[string]any) ([]*unstructured.Unstructured, outcome, error) {
	if live, all, stop, err := t.written(op); err != nil || stop != nil || all {
		return live, outcome{stop: stop}, err
	}
	if unknown, err := t.view.requireCluster(cluster); err != nil || unknown != nil {
		return nil, outcome{stop: unknown}, err
	}
	objects := make([]*unstructured.Unstructured, len(manifests))
	for i, manifest := range manifests {
		objects[i] = &unstructured.Unstructured{Object: manifest}
	}
	changes, blocked, err := t.planManifests(t.call.origin, cluster, objects)
	if err != nil || blocked != nil {
		return nil, outcome{stop: blocked}, err
	}
	done := note{Done: true}
	for _, c := range changes {
		done.Done = done.Done && !c.postponed && (c.write != nil || c.settled != nil)
		done.Objects = append(done.Objects, c.entry.ClusterObjectReference)
	}
	if done.Done {
		t.setNote(op, done)
	}
	if i := slices.IndexFunc(changes, func(c change) bool { return c.write != nil }); i >= 0 {
		return nil, beingWritten(changes[i].ref), nil
	}
	result, live := outcomeOf(changes)
	if result.Phase != workflow.PhaseSucceeded {
		return nil, stopped(result), nil
	}
	t.applier.releaseClaims(t.call.actor)
	return live, outcome{}, nil
}

func beingWritten(ref plan.Ref) outcome {
	return stopped(workflow.Wait("%s is being written", ref).WaitingOn(ref)).interrupting()
}

// written reads the objects of an operation that is done. One that a template has deleted
// since counts as its last manifest. If any other is missing, all is false.
func (t objectOperations) written(op *render.Operation) (live []*unstructured.Unstructured, all bool, stop *workflow.StepResult, err error) {
	n := t.note(op)
	for _, reference := range n.Objects {
		if unknown, err := t.view.requireCluster(reference.Cluster); err != nil || unknown != nil {
			return nil, false, unknown, err
		}
		found, refused, err := t.view.list(refOf(reference), nil)
		if err != nil || refused != nil {
			return nil, false, refused, err
		}
		entry, tracked := t.applier.trackers.entryOf(refOf(reference))
		switch {
		case len(found) > 0:
			live = append(live, found[0])
		case entry.Deleted:
			live = append(live, manifestOf(entry.Data))
		default:
			return nil, false, nil, nil
		}
		if tracked && !entry.Deleted {
			// The status that listed it may have been lost.
			t.out.noteApplied(entry)
		}
	}
	return live, n.Done, nil, nil
}

// whyNotWritable is empty for an object that a template may patch or delete.
func (t objectOperations) whyNotWritable(live *unstructured.Unstructured) string {
	switch owner := ownerOf(live); {
	case selects[readOnly](t.release.policies, subjectOf(live)):
		return "is read-only"
	case owner.Name != "" && owner != t.view.ref:
		return "belongs to " + owner.String()
	}
	return ""
}

// write plans the writes of one object that is not applied, or says how the step stands.
func (t objectOperations) write(steps ...plan.Step) (*workflow.StepResult, error) {
	for _, step := range steps {
		if cause := t.applier.rejected[identity(step.Ref)]; cause != nil {
			return ptr.To(workflow.Retry("%s cannot be written: %v", step.Ref, cause).WaitingOn(step.Ref)), nil
		}
		if earlier, claimed := t.applier.claims[identity(step.Ref)]; claimed {
			return ptr.To(workflow.Wait("%s is still being applied by %s", step.Ref, earlier.actor).WaitingOn(step.Ref)), nil
		}
		if refused, err := t.view.checkWrite(step); err != nil || refused != nil {
			return refused, err
		}
	}
	for _, step := range steps {
		t.applier.claims[identity(step.Ref)] = claim{actor: t.call.actor}
	}
	t.applier.writes = append(t.applier.writes, steps...)
	return nil, nil
}

func (t objectOperations) patch(op *render.Operation, params objectParams) (outcome, error) {
	ref, live, stop, err := t.find(op, params)
	switch {
	case err != nil || stop != nil:
		return outcome{stop: stop}, err
	case t.note(op).Done:
		return outcome{returns: map[string]any{"result": forCUE(cmp.Or(live, &unstructured.Unstructured{Object: params.Value}))}}, nil
	case live == nil:
		return stopped(workflow.Retry("%s cannot be patched, as it does not exist", ref).WaitingOn(ref)), nil
	case t.whyNotWritable(live) != "":
		return stopped(workflow.Retry("%s %s, and is not patched", ref, t.whyNotWritable(live)).WaitingOn(ref)), nil
	}
	// The manifest of an applied object takes the patch, or drift repair would undo it.
	base, applied := live, false
	if entry, tracked := t.applier.trackers.entryOf(ref); tracked && !entry.Deleted && ownerOf(live) == t.view.ref {
		if manifest := t.applier.trackers.secrets.manifest(entry); manifest != nil && manifest.Object != nil {
			base, applied = manifest, true
		}
	}
	fields, err := render.PatchObject(base.Object, op.Patch)
	if err != nil {
		return faulty(op, "patch: %v", err), nil
	}
	after := &unstructured.Unstructured{Object: fields}
	if after.GroupVersionKind() != base.GroupVersionKind() || kindOf(ref).RefOf(after) != ref {
		return faulty(op, "a patch cannot change apiVersion, kind, metadata.name or metadata.namespace"), nil
	}
	if applied {
		_, o, err := t.applyOnce(op, params.Cluster, fields)
		o.returns = map[string]any{"result": forCUE(live)}
		return o, err
	}
	var changed plan.Plan
	changed.Add(kindOf(ref).Patch(live, after).InLane(ref.String()).Because(ReasonPatched, "patched by %s of %s", t.call.actor, t.release.Name))
	if stop, err := t.write(changed.Steps...); err != nil || stop != nil {
		return outcome{stop: stop}, err
	}
	t.setNote(op, note{Done: true})
	if len(changed.Steps) > 0 {
		return beingWritten(ref), nil
	}
	return outcome{returns: map[string]any{"result": forCUE(live)}}, nil
}

type deleteParams struct {
	objectParams
	Filter objectFilter `json:"filter"`
}

func (t objectOperations) delete(op *render.Operation, params deleteParams) (outcome, error) {
	if t.note(op).Done {
		return outcome{returns: map[string]any{}}, nil
	}
	name, byLabels := tree.TextAt(params.Value, "metadata", "name"), len(params.Filter.MatchingLabels) > 0
	if byLabels {
		name = ""
	} else if name == "" {
		return faulty(op, "give value.metadata.name or filter.matchingLabels; without either it would delete every object of the kind"), nil
	}
	namespace := cmp.Or(params.Filter.Namespace, tree.TextAt(params.Value, "metadata", "namespace"))
	scope, stop, err := t.target(op, params.Cluster, params.Value, namespace, name)
	if err != nil || stop != nil {
		return outcome{stop: stop}, err
	}
	found, stop, err := t.view.list(scope, params.Filter.MatchingLabels)
	if err != nil || stop != nil {
		return outcome{stop: stop}, err
	}
	var steps []plan.Step
	doomed := []plan.Ref{scope}
	for _, live := range found {
		ref, why := kindOf(scope).RefOf(live), t.whyNotWritable(live)
		if len(otherSharers(t.view.ref, live)) > 0 {
			why = "is shared with other Applications"
		}
		switch {
		case why != "" && !byLabels:
			return stopped(workflow.Retry("%s %s, and is not deleted", ref, why).WaitingOn(ref)), nil
		case why != "":
			t.out.warn(ReasonNotOwned, "%s: %s %s, and is not deleted", t.call.actor, ref, why)
		default:
			steps, doomed = append(steps, t.deletion(ref, live)...), append(doomed, ref)
		}
	}
	if stop, err := t.write(steps...); err != nil || stop != nil {
		return outcome{stop: stop}, err
	}
	for _, ref := range doomed {
		t.applier.forget(ref)
	}
	t.setNote(op, note{Done: true})
	if len(steps) > 0 {
		return stopped(workflow.Wait("%s is being deleted", steps[0].Ref).WaitingOn(steps[0].Ref)).interrupting(), nil
	}
	return outcome{returns: map[string]any{}}, nil
}

func (t objectOperations) deletion(ref plan.Ref, live *unstructured.Unstructured) (steps []plan.Step) {
	if unblock := apply.Unblock(ref.Cluster, live); unblock != nil && ownerOf(live) == t.view.ref {
		steps = append(steps, unblock.InLane(ref.String()))
	}
	if live.GetDeletionTimestamp() == nil {
		steps = append(steps, kindOf(ref).Delete(live).InLane(ref.String()).Because(ReasonDeleted, "deleted by %s of %s", t.call.actor, t.release.Name))
	}
	return steps
}

// forget marks an object as deleted on purpose, if it is tracked. It is then not put back,
// and a Job or Pod may run again.
func (a *applier) forget(ref plan.Ref) {
	last, _ := a.trackers.lastApplied(identity(ref))
	if last == nil {
		return
	}
	entry, tracked := a.trackers.entryOf(ref)
	if !tracked {
		entry = oam.ManagedResource{ClusterObjectReference: oam.ClusterObjectReference{Cluster: ref.Cluster, ObjectReference: referenceTo(ref)}, Data: last}
	}
	entry.Deleted = true
	a.trackers.track(entry, false)
	a.trackers.runs.Set(ref, apply.Run{})
	a.out.noteDeleted(ref)
}
