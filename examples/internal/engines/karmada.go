package engines

import (
	"slices"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule/clusters"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/schedule/member"
	"github.com/kubeplan/kubeplan/schedule/rebalancer"
	apps "github.com/kubeplan/kubeplan/types/karmada/apps/v1alpha1"
	cluster "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	membercluster "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policy "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	strategy "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	work "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	binding "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

func karmada() family {
	return family{
		planners: []plan.Planner{
			hub.BindingPlanner{}, hub.PlacementPlanner{}, hub.WorkPlanner{}, member.Planner{}, clusters.TaintPlanner{}, rebalancer.Planner{},
		},
		kinds: slices.Concat(apps.Kinds(), cluster.Kinds(), membercluster.Kinds(), policy.Kinds(), strategy.Kinds(), binding.Kinds(), work.Kinds()),
		schemes: runtime.SchemeBuilder{
			apps.AddToScheme, cluster.AddToScheme, membercluster.AddToScheme, policy.AddToScheme, strategy.AddToScheme, binding.AddToScheme, work.AddToScheme,
		},
	}
}
