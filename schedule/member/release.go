package member

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

// finalize plans a Work that is being deleted.
func (s *pass) finalize(ctx context.Context, objects []*object) error {
	leaving, err := s.release(ctx, append(objects, s.departed(objects)...))
	if err != nil {
		return err
	}
	s.holdIfSuspended(leaving)
	s.addSteps(leaving)
	if len(leaving) == 0 {
		s.work.removeFinalizer(&s.plan, "it has no object left in cluster "+s.cluster)
	}
	return nil
}

// release decides how the Work lets go of objects, and returns those that it still has.
func (s *pass) release(ctx context.Context, objects []*object) (leaving []*object, err error) {
	mode := policyapi.PurgeMode(s.work.Annotations[workv1alpha1.PurgeModeAnnotation])
	for _, o := range objects {
		o.live, err = s.read(ctx, o, false)
		if err == nil && !s.owns(o.live) {
			o.live, err = s.read(ctx, o, true)
		}
		if err != nil {
			return nil, err
		}
		if !s.owns(o.live) {
			continue
		}
		successor, err := s.successorOf(ctx, o)
		switch {
		case err != nil:
			return nil, err
		case o.live.GetDeletionTimestamp() != nil:
			o.upkeep = apply.Unblock(s.cluster, o.live)
			s.holdFor(o, ReasonTerminating, "is still being deleted")
		case successor != nil:
			s.holdFor(o, ReasonHandingOver, "stays until %s takes it over", successor.ref())
		case workload.HoldsData(o.ref.GVK.GroupKind()) && s.work.Annotations[workv1alpha1.TemplateDeletedAnnotation] != "true":
			o.do(releaseForLater(o, s.work), ReasonReleased, "%s lets it go, and its template was not deleted", s.work.ref())
			o.released = true
		case mode == policyapi.Never:
			o.do(releaseForLater(o, s.work), ReasonPreserved, "%s lets it go, for a later Work to take back", s.work.ref())
		case ptr.Deref(s.work.Spec.PreserveResourcesOnDeletion, false):
			o.do(apply.Release(s.cluster, o.live, marks), ReasonPreserved, "%s lets it go, and preserves it", s.work.ref())
		default:
			o.do(apply.Delete(s.cluster, o.live), ReasonDeleted, "%s no longer has it", s.work.ref())
			if mode == policyapi.PurgeModeDirectly {
				// The object, and so the Work, then outlasts its pods.
				o.step.Propagation = metav1.DeletePropagationForeground
			}
		}
		o.manifest, leaving = nil, append(leaving, o)
	}
	return leaving, nil
}

// releaseForLater leaves an object behind that a Work of the same name may adopt.
func releaseForLater(o *object, w *work) *plan.Step {
	step := apply.Release(o.ref.Cluster, o.live, marks)
	step.After = annotated(step.After, releasedAnnotation, w.Name)
	return step
}

// successorOf returns the other API's Work for the object of a deleted one, or nil. So
// a workload whose policy moves between the APIs keeps running.
func (s *pass) successorOf(ctx context.Context, o *object) (*work, error) {
	if s.work.DeletionTimestamp == nil {
		return nil, nil
	}
	// The successor is made just before this Work is deleted, so a cache may well lack it.
	for _, fresh := range []bool{false, true} {
		others, err := listWorks(ctx, s.reader, s.work.otherKind(), plan.Query{Namespace: s.work.Namespace, Fresh: fresh})
		if err != nil {
			return nil, err
		}
		if i := slices.IndexFunc(others, func(w *work) bool { return w.DeletionTimestamp == nil && s.carries(w, o) != nil }); i >= 0 {
			return others[i], nil
		}
	}
	return nil, nil
}
