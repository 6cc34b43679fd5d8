package rollout

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/decode"
	"github.com/kubeplan/kubeplan/internal/base/semantic"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// hashLabel holds the hash in a revision's name.
const hashLabel = "controller.kubernetes.io/hash"

// ReviseInput is an owner and the content that it should have a revision of.
// T is a struct that encodes as JSON, such as a pod template.
type ReviseInput[T any] struct {
	// Owner is a stored, namespaced object of kind OwnerKind.
	Owner     plan.Object
	OwnerKind schema.GroupVersionKind
	Content   T
	// Revisions lists the owner's revisions. Those of others only have their names avoided.
	Revisions []*appsv1.ControllerRevision
	// Labels are put on a new revision.
	Labels map[string]string
	// Updated and CollisionCount are those of the last [History], if the owner's
	// status keeps them. Updated decides between revisions of equal content.
	Updated        string
	CollisionCount int32
}

// History is an owner's revisions, as they are once Steps are done.
type History[T any] struct {
	// Updated names the revision that holds the content. It fits a label value.
	Updated        string
	CollisionCount int32
	// Steps creates that revision or makes it the newest, if need be. They are
	// barriers: put them before any step that names the revision.
	Steps []plan.Step

	revisions []*appsv1.ControllerRevision // oldest first
}

// Revise finds or makes the revision of the content. Revisions are compared by
// meaning and not by bytes, so a change of encoding makes no new one: null, empty
// and missing are alike, and quantities compare by value.
func Revise[T any](in ReviseInput[T]) (History[T], error) {
	if check.IsNil(in.Owner) || in.Owner.GetUID() == "" || in.OwnerKind.Kind == "" {
		return History[T]{}, errors.New("revise: Owner must be a stored object, with a UID, and OwnerKind its kind")
	}
	h := History[T]{CollisionCount: in.CollisionCount}
	for _, revision := range in.Revisions {
		if metav1.IsControlledBy(revision, in.Owner) {
			h.revisions = append(h.revisions, revision)
		}
	}
	slices.SortFunc(h.revisions, func(a, b *appsv1.ControllerRevision) int {
		return cmp.Or(cmp.Compare(a.Revision, b.Revision), cmp.Compare(a.Name, b.Name))
	})
	next := int64(1)
	if len(h.revisions) > 0 {
		next = h.revisions[len(h.revisions)-1].Revision + 1
	}

	// On most passes nothing has changed, which can be seen without encoding the content.
	if newest := len(h.revisions) - 1; newest >= 0 && h.revisions[newest].Name == in.Updated {
		if content, ok := h.Content(in.Updated); ok && semantic.Equal(content, in.Content) {
			h.Updated = in.Updated
			return h, nil
		}
	}
	data, err := canonicalJSON(in.Content)
	if err != nil {
		return History[T]{}, fmt.Errorf("revise %s: %w", in.Owner.GetName(), err)
	}
	if found := h.find(data, in.Updated); found != nil {
		h.Updated = found.Name
		if found.Revision != next-1 {
			newest := found.DeepCopy()
			newest.Revision = next
			h.Steps = append(h.Steps, kube.ControllerRevisionKind.Patch(found, newest).Because(ReasonRolledBack, "the spec is back at this revision, which becomes number %d", next))
		}
		return h, nil
	}

	revision := &appsv1.ControllerRevision{Revision: next, Data: runtime.RawExtension{Raw: data}}
	revision.Namespace = in.Owner.GetNamespace()
	revision.OwnerReferences = []metav1.OwnerReference{*metav1.NewControllerRef(in.Owner, in.OwnerKind)}
	for ; ; h.CollisionCount++ {
		hash := brief.Hash(data, strconv.AppendInt(nil, int64(h.CollisionCount), 10))
		revision.Name = brief.Join(in.Owner.GetName(), hash, brief.MaxLabel)
		revision.Labels = labels.Merge(in.Labels, labels.Set{hashLabel: hash})
		if !slices.ContainsFunc(in.Revisions, func(other *appsv1.ControllerRevision) bool { return other.Name == revision.Name }) {
			break
		}
	}
	h.Updated, h.revisions = revision.Name, append(h.revisions, revision)
	h.Steps = append(h.Steps, kube.ControllerRevisionKind.Create(revision).Because(ReasonRevisionCreated, "record the spec as revision %d", next))
	return h, nil
}

// ReadHistory is [Revise] with the revisions read for you. Those that the owner's
// members still use are named by inUse: if a cache lacks one, it is read afresh.
func ReadHistory[T any](ctx context.Context, r plan.Reader, in ReviseInput[T], inUse ...string) (History[T], error) {
	if check.IsNil(in.Owner) || in.Owner.GetUID() == "" {
		return Revise(in)
	}
	namespace := in.Owner.GetNamespace()
	owned, err := kube.ControllerRevisionKind.List(ctx, r, plan.Query{Namespace: namespace, Owner: in.Owner.GetUID()})
	if err != nil {
		return History[T]{}, err
	}
	in.Revisions = owned
	for _, name := range slices.Compact(slices.Sorted(slices.Values(inUse))) {
		if slices.ContainsFunc(in.Revisions, func(revision *appsv1.ControllerRevision) bool { return revision.Name == name }) {
			continue
		}
		if revision, found, err := kube.ControllerRevisionKind.GetFresh(ctx, r, namespace, name); err != nil {
			return History[T]{}, err
		} else if found {
			in.Revisions = append(in.Revisions, revision)
		}
	}
	for {
		h, err := Revise(in)
		if err != nil || len(h.Steps) == 0 || h.Steps[0].Verb != plan.Create {
			return h, err
		}
		taken, found, err := kube.ControllerRevisionKind.Get(ctx, r, namespace, h.Updated)
		if err != nil || !found {
			return h, err
		}
		in.Revisions = append(in.Revisions, taken)
	}
}

// find returns the revision with this content: the preferred one, or else the newest.
func (h History[T]) find(data []byte, preferred string) *appsv1.ControllerRevision {
	// Decoding both sides leaves out what JSON does not carry.
	var wanted T
	if json.Unmarshal(data, &wanted) != nil {
		return nil
	}
	candidates := slices.Clone(h.revisions)
	if revision := h.named(preferred); revision != nil {
		candidates = append(candidates, revision)
	}
	for _, revision := range slices.Backward(candidates) {
		if content, ok := h.Content(revision.Name); ok && semantic.Equal(content, wanted) {
			return revision
		}
	}
	return nil
}

func (h History[T]) named(name string) *appsv1.ControllerRevision {
	if i := slices.IndexFunc(h.revisions, func(revision *appsv1.ControllerRevision) bool { return revision.Name == name }); i >= 0 {
		return h.revisions[i]
	}
	return nil
}

// Content decodes a revision. It reports false if there is none of that name, or
// its data is not a T.
func (h History[T]) Content(name string) (content T, ok bool) {
	revision := h.named(name)
	ok = revision != nil && decode.JSON(revision.Data.Raw, &content) == nil
	return content, ok
}

// Prune returns the steps that delete all but the newest keep revisions, not
// counting the updated one and those in use. Each is in a lane of its own.
func (h History[T]) Prune(keep int, inUse ...string) []plan.Step {
	var steps []plan.Step
	for _, revision := range slices.Backward(h.revisions) {
		if revision.Name == h.Updated || revision.DeletionTimestamp != nil || slices.Contains(inUse, revision.Name) {
			continue
		}
		if keep--; keep < 0 {
			steps = append(steps, kube.ControllerRevisionKind.Delete(revision).InLane("revision/"+revision.Name).
				Because(ReasonRevisionPruned, "nothing uses it, and it is beyond the history's limit"))
		}
	}
	return steps
}

// canonicalJSON encodes content with sorted keys and no nulls. Versions of
// Kubernetes' types differ in those, and a revision's name must not.
func canonicalJSON(content any) ([]byte, error) {
	data, err := json.Marshal(content)
	if err != nil {
		return nil, err
	}
	var fields map[string]any
	if err := json.Unmarshal(data, &fields); err != nil {
		return nil, fmt.Errorf("the content must encode as a JSON object: %w", err)
	}
	return json.Marshal(tree.WithoutNulls(fields))
}
