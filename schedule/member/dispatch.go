package member

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// dispatch plans a Work that is valid and not being deleted.
func (s *pass) dispatch(ctx context.Context, objects []*object) error {
	runs := apply.RunsOf(s.work)
	for _, o := range objects {
		o.run = runs.Of(o.ref)
		if err := s.apply(ctx, o); err != nil {
			return err
		}
	}
	leaving, err := s.release(ctx, s.departed(objects))
	if err != nil {
		return err
	}
	unserved := s.firstUnserved(objects)
	if unserved != nil {
		s.holdDeletions(leaving, unserved)
	}
	objects = append(objects, leaving...)
	s.holdIfSuspended(objects)
	namespaces, err := s.missingNamespaces(ctx, objects)
	if err != nil {
		return err
	}

	s.work.addFinalizer(&s.plan)
	runs = runsToKeep(objects, runs, unserved != nil)
	s.recordRuns(runs)
	// The status is the list of what to remove later, so it names an object before
	// that is written. Otherwise it comes last, and is written only if all else was.
	if failure := s.lastFailure(objects); failure != nil {
		s.writeStatus(s.status(objects, failure))
	} else if s.writesUnlisted(objects) {
		s.writeStatus(s.status(objects, &plan.Wait{Reason: ReasonApplying, Message: "the manifests are being applied"}))
	}
	s.plan.Add(namespaces...)
	s.addSteps(objects)
	s.writeStatus(s.status(objects, nil))
	for _, o := range objects {
		if o.run.Pending() {
			runs.Set(o.ref, o.run.Created())
		}
	}
	s.recordRuns(runs)
	return nil
}

// firstUnserved returns an object of a kind that the member lacks, or nil.
func (s *pass) firstUnserved(objects []*object) *object {
	for _, o := range objects {
		if _, found := s.served(o.ref.GVK); !found {
			return o
		}
	}
	return nil
}

// holdDeletions keeps what has left the Work, as the unserved kind may be a slip for its own.
func (s *pass) holdDeletions(leaving []*object, unserved *object) {
	for _, o := range leaving {
		if o.step != nil {
			o.step, o.released = nil, false
			s.holdFor(o, plan.ReasonDeletionHeld, "stays while the member serves no %s of %s; correct manifests[%d], or install that kind",
				unserved.ref.GVK.Kind, unserved.ref.GVK.GroupVersion(), unserved.ordinal)
		}
	}
}

// holdIfSuspended takes back every write to the member while the Work has suspendDispatching.
func (s *pass) holdIfSuspended(objects []*object) {
	if !s.work.suspended() {
		return
	}
	for _, o := range objects {
		if o.step != nil {
			s.holdFor(o, ReasonSuspended, "is not written until spec.suspendDispatching is lifted")
		}
		o.step, o.upkeep, o.renewed, o.released = nil, nil, false, false
	}
}

// runsToKeep forgets the Jobs and Pods that have left, unless keepDeparted is set.
func runsToKeep(objects []*object, stored apply.Runs, keepDeparted bool) apply.Runs {
	runs := apply.Runs{}
	if keepDeparted {
		maps.Copy(runs, stored)
	}
	for _, o := range objects {
		if o.manifest != nil {
			runs.Set(o.ref, o.run)
		}
	}
	return runs
}

// recordRuns notes on the Work which of its Jobs and Pods have been created.
func (s *pass) recordRuns(runs apply.Runs) {
	if !maps.Equal(runs, apply.RunsOf(s.work)) {
		s.plan.Add(s.work.write(plan.Patch, func() { runs.Store(s.work) }).Because(ReasonRunRecorded, "so that no Job or Pod runs twice"))
	}
}

// addSteps puts namespaces before all else, and removals last.
func (s *pass) addSteps(objects []*object) {
	isFirst := func(o *object) bool { return o.ref.GVK == kube.NamespaceKind.GVK && o.step.Verb == plan.Create }
	for _, o := range objects {
		if o.step != nil && isFirst(o) {
			s.plan.Add(o.step.InLane(""))
		}
	}
	for _, o := range objects {
		if o.step != nil && !isFirst(o) {
			s.plan.Add(*o.step)
		}
		if o.upkeep != nil {
			s.plan.Add(*o.upkeep)
		}
		if o.hold != nil {
			s.plan.Waiting = append(s.plan.Waiting, *o.hold)
		}
		if o.released {
			s.plan.Warn(s.work.ref(), ReasonReleased, "%s stays, since its data would go with it; delete it there if it is no longer needed", o.ref)
		}
	}
}

func (s *pass) writesUnlisted(objects []*object) bool {
	listed := sets.New[identity]()
	for _, status := range s.work.Status.ManifestStatuses {
		listed.Insert(s.recorded(status).identity())
	}
	return slices.ContainsFunc(objects, func(o *object) bool { return o.step != nil && !listed.Has(o.identity()) })
}

// apply decides what one manifest needs.
func (s *pass) apply(ctx context.Context, o *object) error {
	live, err := s.read(ctx, o, false)
	if err == nil && doubtsCache(s, o, live) {
		live, err = s.read(ctx, o, true)
	}
	if err != nil {
		return err
	}
	claim, refusal, err := s.claim(ctx, o, live)
	if err != nil {
		return err
	}
	if claim != apply.Foreign {
		o.live = live
	}
	retained, err := retainedPath(ctx, s.reader, o, &s.plan)
	if err != nil {
		return err
	}
	result, err := decideRetaining(retained, apply.Input{
		Cluster: s.cluster, Manifest: o.manifest, Live: live, Claim: claim, Record: record, Run: o.run, Now: s.request.Now,
		Changed: s.appliedNow().Type == "",
	})
	o.upkeep, o.run = result.Upkeep, result.Run
	if result.Step != nil && s.work.suspended() {
		o.run = result.Known
	}
	o.renewed = result.Step != nil && result.Outcome != apply.Repair
	switch result.Outcome {
	case apply.Create:
		o.do(result.Step, ReasonCreated, "from %s", s.work.ref())
	case apply.Adopt:
		result.Step.After = annotated(result.Step.After, releasedAnnotation, "")
		o.do(result.Step, ReasonAdopted, "%s takes it over", s.work.ref())
	case apply.Replace:
		o.do(result.Step, plan.ReasonReplaced, "%s asks for a new run", s.work.ref())
		s.holdFor(o, ReasonTerminating, "has a new manifest, which runs once the old one is gone")
	case apply.Finished:
		o.finished = true
	case apply.Unconfirmed:
		s.holdFor(o, plan.ReasonRunUnconfirmed, "%s", result.Why)
	case apply.Overruled:
		s.plan.WaitOn(s.work.ref(), o.ref, plan.ReasonOverruled, "%s %s", o, result.Why)
	case apply.Update, apply.Repair:
		o.do(result.Step, ReasonUpdated, "to match %s", s.work.ref())
	case apply.NotOwned:
		s.holdFor(o, ReasonNotOwned, "%s", refusal)
	case apply.Terminating:
		s.holdFor(o, ReasonTerminating, "%s", result.Why)
	case apply.TooLarge:
		s.holdFor(o, plan.ReasonTooLarge, "%s", result.Why)
	}
	return err
}

// doubtsCache reports whether too much depends on an object to take it from a cache.
func doubtsCache(s *pass, o *object, cached *unstructured.Unstructured) bool {
	switch {
	case o.run.Pending():
		return true
	case cached == nil:
		// A Job is on record as soon as it is created, and would be reported as gone.
		return o.run.Spec != ""
	case s.work.reportsHealthy(o):
		return false
	}
	// On this report the hub deletes other copies, and a cache may still show an earlier object.
	health, _ := s.judge(cached)
	return health == workv1alpha1.ResourceHealthy
}

// claim returns the Work's right to the member's object, and why if it has none.
func (s *pass) claim(ctx context.Context, o *object, live *unstructured.Unstructured) (claim apply.Claim, refusal string, err error) {
	if live == nil || s.owns(live) {
		return apply.Owned, "", nil
	}
	may, ref := overwrites(s.work, o), s.ownerOf(live)
	if ref.Name == "" {
		isImplicit := o.ref.GVK == kube.NamespaceKind.GVK && annotation(live.Object, implicitAnnotation) != ""
		if may || isImplicit || annotation(live.Object, releasedAnnotation) == s.work.Name {
			return apply.Adoptable, "", nil
		}
		return apply.Foreign, "exists and was not made from this Work; delete it, or set the conflict resolution (" + workv1alpha1.ConflictResolutionAnnotation + ") to overwrite", nil
	}
	owner, err := readWork(ctx, s.reader, ref, false)
	switch {
	case err != nil:
		return apply.Foreign, "", err
	case owner == nil:
	case owner.DeletionTimestamp != nil:
		may = may || ref.GVK == s.work.otherKind() && ref.Namespace == s.work.Namespace
	case may:
		// Two Works that both overwrite would take the object from each other without end.
		theirs := s.carries(owner, o)
		may = theirs == nil || !overwrites(owner, theirs)
	}
	if may {
		return apply.Adoptable, "", nil
	}
	return apply.Foreign, "belongs to " + ref.String() + ", until that lets it go", nil
}

// missingNamespaces returns the steps that create those which the Work needs and does not carry.
func (s *pass) missingNamespaces(ctx context.Context, objects []*object) ([]plan.Step, error) {
	needed, carried := sets.New[string](), sets.New("")
	for _, o := range objects {
		if o.step != nil && o.step.Verb == plan.Create {
			needed.Insert(o.ref.Namespace)
			if o.ref.GVK == kube.NamespaceKind.GVK {
				carried.Insert(o.ref.Name)
			}
		}
	}
	var steps []plan.Step
	kind := kube.NamespaceKind.In(s.cluster)
	for _, name := range sets.List(needed.Difference(carried)) {
		_, found, err := kind.Get(ctx, s.reader, "", name)
		if err != nil {
			return nil, memberError{err}
		}
		if !found {
			namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: name, Annotations: map[string]string{implicitAnnotation: "true"}}}
			steps = append(steps, kind.Create(namespace).Because(ReasonNamespaceCreated, "%s needs it", s.work.ref()))
		}
	}
	return steps, nil
}
