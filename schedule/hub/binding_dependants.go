package hub

import (
	"context"
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// A dependant enters itself in the requiredBy of each dependency's binding. From
// then on the dependency's own request follows it by name, and drops it when it is
// no longer needed. So neither has to read a whole namespace.

// planDependant serves the request of a binding.
func (p BindingPlanner) planDependant(ctx context.Context, r plan.Reader, ref plan.Ref, out *plan.Plan) error {
	b, err := readBinding(ctx, r, ref)
	if b == nil || b.deleting() {
		return err
	}
	if _, found := b.blocked(); found {
		return nil
	}
	out.Spawn = append(out.Spawn, b.template())
	if _, err := b.readLegacyPolicy(ctx, r); err != nil || !b.Spec.PropagateDeps {
		return err
	}
	template, err := readTemplate(ctx, r, b.template())
	if template == nil {
		return err
	}
	if b.template().GVK.GroupKind().String() == "ServiceImport.multicluster.x-k8s.io" {
		out.Wait(ref, plan.ReasonUnsupported, "propagateDeps does not send the Service and EndpointSlices derived from a ServiceImport; select them in a policy")
	}
	dependencies, problem := p.Interpreters.dependencies(b.template(), template)
	if problem != nil {
		out.Wait(b.template(), plan.ReasonInvalid, "%v", problem)
	}
	for _, dependency := range dependencies {
		s, err := readTemplateView(ctx, r, dependency)
		switch {
		case err != nil:
			return err
		case !propagatable(dependency):
			out.WaitOn(ref, dependency, plan.ReasonUnsupported, "its dependency %s is of a kind that is never propagated", dependency)
		case s.template == nil:
			out.WaitOn(ref, dependency, ReasonDependencyMissing, "%s does not exist; it will follow when it does", dependency)
		case !slices.Contains(s.dependantNames(), b.Name):
			if err := p.bind(ctx, r, bindRequest{template: dependency, dependant: b.Name}, out); err != nil {
				return err
			}
		}
	}
	return nil
}

func (s *templateView) dependantNames() []string {
	var names []string
	for _, b := range s.bindings {
		for _, dependant := range b.Spec.RequiredBy {
			names = append(names, dependant.Name)
		}
	}
	return names
}

// dependants returns, sorted by name, the bindings that need the template, from
// among those on record and one that is joining, whose name may be empty.
func (p BindingPlanner) dependants(ctx context.Context, r plan.Reader, s *templateView, joining string) ([]*binding, error) {
	recorded := sets.New(s.dependantNames()...)
	var dependants []*binding
	for _, name := range sets.List(recorded.Clone().Insert(joining).Delete("")) {
		for _, legacy := range dialectsIn(s.ref.Namespace) {
			ref := bindingRef(s.ref, legacy)
			ref.Name = name
			b, err := readBinding(ctx, r, ref)
			if err != nil {
				return nil, err
			}
			// One that is joining leaves checking the others to the dependency's own request.
			needed := b != nil
			if joining == "" || name == joining {
				needed, err = p.needs(ctx, r, b, s.ref, recorded.Has(name))
				if err != nil {
					return nil, err
				}
			}
			dependant, err := p.withOldClusters(ctx, r, s, b, needed)
			if err != nil {
				return nil, err
			}
			if dependant != nil {
				dependants = append(dependants, dependant)
				break
			}
		}
	}
	return dependants, nil
}

// withOldClusters returns a binding, which may be nil, with the clusters in which it
// needs the template, or nil if it is no dependant.
func (p BindingPlanner) withOldClusters(ctx context.Context, r plan.Reader, s *templateView, b *binding, needed bool) (*binding, error) {
	if b == nil {
		return nil, nil
	}
	dependant := *b
	dependant.Spec.Clusters = nil
	if needed {
		dependant.Spec.Clusters = slices.Clip(b.Spec.Clusters)
	}
	listed := sets.New(clusterNames(dependant.Spec.Clusters)...)
	for _, cluster := range s.clustersOnRecord(b) {
		if listed.Has(cluster.Name) {
			continue
		}
		stays, err := p.stillNeeds(ctx, r, b, s.ref, cluster.Name, needed)
		if err != nil {
			return nil, err
		}
		if stays {
			listed.Insert(cluster.Name)
			dependant.Spec.Clusters = append(dependant.Spec.Clusters, cluster)
		}
	}
	if !needed && len(dependant.Spec.Clusters) == 0 {
		return nil, nil
	}
	return &dependant, nil
}

// stillNeeds reports whether what was sent to a cluster before still runs there with the
// dependency: the binding has left the cluster, or a change has not reached it.
func (p BindingPlanner) stillNeeds(ctx context.Context, r plan.Reader, b *binding, dependency plan.Ref, cluster string, needed bool) (bool, error) {
	if b.suspendedOn(cluster) || needed && b.awaitsPlacement() {
		return true, nil
	}
	if b.deleting() || !b.Spec.PropagateDeps {
		return false, nil
	}
	works, err := readWorks(ctx, r, b, workapi.ExecutionSpacePrefix+cluster)
	w := works[cluster]
	if w == nil || w.deleting() || !w.belongsTo(b) {
		return false, err
	}
	// A manifest that cannot be read names nothing.
	sent, _ := w.decodeManifest()
	dependencies, _ := p.Interpreters.dependencies(b.template(), sent)
	return needed || slices.Contains(dependencies, dependency), nil
}

// clustersOnRecord returns where a dependant has had the template sent.
func (s *templateView) clustersOnRecord(dependant *binding) (clusters []bindingapi.TargetCluster) {
	for _, b := range s.bindings {
		for _, snapshot := range b.Spec.RequiredBy {
			if snapshot.Name == dependant.Name {
				clusters = append(clusters, snapshot.Clusters...)
			}
		}
	}
	return clusters
}

// needs reports whether a binding, which may be nil, needs the dependency. If its
// Works do not follow its template for now, the answer is the one on record.
func (p BindingPlanner) needs(ctx context.Context, r plan.Reader, b *binding, dependency plan.Ref, recorded bool) (bool, error) {
	if b == nil || b.deleting() {
		return false, nil
	}
	if _, found := b.blocked(); found {
		return recorded, nil
	}
	if complete, err := b.readLegacyPolicy(ctx, r); !complete {
		return recorded, err
	}
	if !b.Spec.PropagateDeps {
		return false, nil
	}
	template, err := readTemplate(ctx, r, b.template())
	if template == nil {
		return false, err
	}
	dependencies, problem := p.Interpreters.dependencies(b.template(), template)
	if slices.Contains(dependencies, dependency) {
		return true, nil
	}
	follows, err := b.followsTemplate(ctx, r, template)
	return recorded && (problem != nil || !follows), err
}

// setDependants records the dependants, and takes from them what no policy gives.
func (b *binding) setDependants(dependants []*binding) {
	b.Spec.RequiredBy = nil
	for _, d := range dependants {
		b.Spec.RequiredBy = append(b.Spec.RequiredBy, bindingapi.BindingSnapshot{Namespace: d.ref.Namespace, Name: d.Name, Clusters: d.Spec.Clusters})
		if owner := metav1.GetControllerOf(d); b.legacy() && owner != nil && isLegacyPolicy(*owner) &&
			!slices.ContainsFunc(b.OwnerReferences, func(o metav1.OwnerReference) bool { return o.UID == owner.UID }) {
			owner.Controller, owner.BlockOwnerDeletion = nil, nil
			b.OwnerReferences = append(b.OwnerReferences, *owner)
		}
	}
	if b.claimed() || len(dependants) == 0 {
		return
	}
	b.Spec.ConflictResolution, b.Spec.PreserveResourcesOnDeletion = policyapi.ConflictAbort, nil
	for _, d := range dependants {
		if d.Spec.ConflictResolution == policyapi.ConflictOverwrite {
			b.Spec.ConflictResolution = policyapi.ConflictOverwrite
		}
		if ptr.Deref(d.Spec.PreserveResourcesOnDeletion, false) {
			b.Spec.PreserveResourcesOnDeletion = ptr.To(true)
		}
	}
}

func describeDependants(b *binding) string {
	var names, clusters []string
	for _, dependant := range b.Spec.RequiredBy {
		names, clusters = append(names, dependant.Name), append(clusters, clusterNames(dependant.Clusters)...)
	}
	switch {
	case len(names) == 0:
		return "no other binding needs it any more"
	case len(clusters) == 0:
		return "needed by " + brief.List(names)
	}
	return "needed by " + brief.List(names) + " in " + brief.List(clusters)
}
