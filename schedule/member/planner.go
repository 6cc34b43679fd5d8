// Package member applies Karmada's Works, of both APIs, to the member clusters
// that their namespaces name, and reports how the objects fare there.
//
// It is separate from the planners of the hub, so a hub whose members run agents
// of their own can leave it out.
package member

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	clusterv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	membercluster "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
)

const (
	defaultDegradedAfter = 5 * time.Minute
	// retryUnreachable is for readers that do not wake the planner when a member returns.
	retryUnreachable = time.Minute
)

// Planner plans each Work and PropagationWork. Its zero value works.
type Planner struct {
	// Health judges the caller's own kinds, and overrules the built-in rules. A custom
	// kind with no rule is judged by kstatus: its observed generation and its conditions.
	Health map[schema.GroupKind]HealthRule
	// DegradedAfter is how long an object may be missing or unhealthy before its
	// Work is Degraded. Zero means 5 minutes.
	DegradedAfter time.Duration
}

// HealthRule judges a member's object, which it must not change, and says why if
// it is not healthy. It is not asked while status.observedGeneration is behind.
type HealthRule func(obj *unstructured.Unstructured) (healthy bool, why string)

// Info implements [plan.Planner]. It describes the access to the hub. In a member
// the planner needs to get, list, watch, create, patch and delete what Works carry,
// and to get, list, watch and create namespaces.
func (Planner) Info() plan.Info {
	return plan.Info{
		Name:  "member",
		For:   []plan.KindInfo{workv1alpha1.WorkKind.KindInfo, strategy.PropagationWorkKind.KindInfo},
		Reads: []plan.KindInfo{clusterv1alpha1.ClusterKind.KindInfo, membercluster.MemberClusterKind.KindInfo},
		Writes: []plan.Access{
			workv1alpha1.WorkKind.Allow(plan.Patch, plan.Status),
			strategy.PropagationWorkKind.Allow(plan.Patch, plan.Status),
		},
	}
}

// Plan implements [plan.Planner]. A member that cannot be read is a wait with
// [ReasonUnreachable], not an error, and nothing in it is written.
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	w, err := readWork(ctx, r, req.Ref, false)
	if err != nil || w == nil {
		return plan.Plan{}, err
	}
	planned, err := p.planWork(ctx, r, req, w)
	if err != nil || !slices.ContainsFunc(planned.Steps, func(s plan.Step) bool { return s.Ref.Cluster != "" }) {
		return planned, err
	}
	// No precondition ties a write in the member to the Work, so an old view of the
	// Work could bring back what it has since removed.
	latest, err := readWork(ctx, r, req.Ref, true)
	switch {
	case err != nil || latest == nil:
		return plan.Plan{}, err
	case latest.UID == w.UID && latest.ResourceVersion == w.ResourceVersion:
		return planned, nil
	default:
		return p.planWork(ctx, r, req, latest)
	}
}

// pass is the planning of one Work.
type pass struct {
	Planner
	reader  plan.Reader
	request plan.Request
	work    *work
	cluster string
	// kinds is what the member serves.
	kinds []plan.KindInfo
	plan  plan.Plan
}

func (p Planner) planWork(ctx context.Context, r plan.Reader, req plan.Request, w *work) (plan.Plan, error) {
	p.DegradedAfter = cmp.Or(p.DegradedAfter, defaultDegradedAfter)
	s := &pass{Planner: p, reader: r, request: req, work: w}
	if w.DeletionTimestamp != nil && !w.hasFinalizer() {
		return s.plan, nil
	}
	if cluster, ok := strings.CutPrefix(w.Namespace, workv1alpha1.ExecutionSpacePrefix); ok {
		s.cluster = cluster
	}
	exists, pulls, err := s.findCluster(ctx)
	if err != nil {
		return plan.Plan{}, err
	}
	if !exists {
		s.withoutCluster()
		return s.plan, nil
	}

	err = s.sync(ctx)
	var unreadable memberError
	if !errors.As(err, &unreadable) || ctx.Err() != nil {
		return s.plan, err
	}
	s.plan = plan.Plan{WakeAt: req.Now.Add(retryUnreachable)}
	s.plan.Wait(w.ref(), ReasonUnreachable, "cluster %s cannot be read: %v", s.cluster, unreadable.error)
	// The agent of a cluster that pulls its Works writes their status itself.
	if !pulls {
		s.writeStatus(s.unobservedStatus(ReasonUnreachable, "cluster "+s.cluster+" cannot be read"))
	}
	return s.plan, nil
}

// memberError marks a failed read of the member, as opposed to the hub.
type memberError struct{ error }

func (e memberError) Unwrap() error { return e.error }

// findCluster believes that the cluster is gone only after a fresh read.
func (s *pass) findCluster(ctx context.Context) (exists, pulls bool, err error) {
	if s.cluster == "" {
		return false, false, nil
	}
	for _, fresh := range []bool{false, true} {
		// A cluster's status changes all the time, and is none of a Work's business.
		q := plan.Query{Name: s.cluster, Fresh: fresh, Wakes: clusterv1alpha1.ClusterKind.WakesOn(syncModeChanged)}
		clusters, err := clusterv1alpha1.ClusterKind.List(ctx, s.reader, q)
		if err != nil {
			return false, false, err
		}
		if len(clusters) > 0 {
			return true, clusters[0].Spec.SyncMode == clusterv1alpha1.Pull, nil
		}
		q.Wakes = func(old, obj plan.Object) bool { return old == nil || obj == nil }
		members, err := membercluster.MemberClusterKind.List(ctx, s.reader, q)
		if err != nil || len(members) > 0 {
			return len(members) > 0, false, err
		}
	}
	return false, false, nil
}

func syncModeChanged(old, c *clusterv1alpha1.Cluster) bool {
	return old.Spec.SyncMode != c.Spec.SyncMode
}

func (s *pass) withoutCluster() {
	if s.work.DeletionTimestamp != nil {
		s.work.removeFinalizer(&s.plan, "its cluster no longer exists")
		return
	}
	message := "there is no Cluster or MemberCluster " + s.cluster
	if s.cluster == "" {
		message = "metadata.namespace must be " + workv1alpha1.ExecutionSpacePrefix + " and the name of a cluster"
	}
	s.plan.Wait(s.work.ref(), ReasonClusterMissing, "%s", message)
	s.writeStatus(s.unobservedStatus(ReasonClusterMissing, message))
}

func (s *pass) sync(ctx context.Context) (err error) {
	s.kinds, err = s.reader.Kinds(ctx, s.cluster)
	if err != nil {
		return memberError{err}
	}
	objects, invalid := s.manifests(s.work)
	switch {
	case s.work.DeletionTimestamp != nil:
		return s.finalize(ctx, objects)
	case invalid != nil:
		s.plan.Wait(s.work.ref(), plan.ReasonInvalid, "%v", invalid)
		s.writeStatus(s.unobservedStatus(plan.ReasonInvalid, invalid.Error()))
		return nil
	default:
		return s.dispatch(ctx, objects)
	}
}
