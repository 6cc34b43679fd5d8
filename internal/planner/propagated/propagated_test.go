package propagated_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/schedule/edge"
	"github.com/kubeplan/kubeplan/schedule/hub"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow/application"
)

// template is a kind whose planner must not run it on a hub. Its spec makes one pod of the image IMAGE.
type template struct{ apiVersion, kind, spec string }

const pod = "{apiVersion: v1, kind: Pod, metadata: {name: web, namespace: shop}, spec: {containers: [{name: app, image: IMAGE}]}}"

var templates = []template{
	{"apps.kusionstack.io/v1alpha1", "CollaSet", "{replicas: 1, selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: IMAGE}]}}}"},
	{"core.oam.dev/v1beta1", "Application", "{components: [], workflow: {steps: [{name: a, type: apply-object, properties: {value: " + pod + "}}]}}"},
	{"apps.kubeedge.io/v1alpha1", "EdgeApplication", "{workloadScope: {}, workloadTemplate: {manifests: [" + pod + "]}}"},
}

func object(apiVersion, kind, name, spec string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, metadata: {name: %s, namespace: shop, labels: {tier: front}}, spec: %s}", apiVersion, kind, name, spec)
}

func (k template) with(image string) string {
	return object(k.apiVersion, k.kind, "web", strings.ReplaceAll(k.spec, "IMAGE", image))
}

func (k template) reference(more string) string {
	return fmt.Sprintf("{apiVersion: %s, kind: %s, %s}", k.apiVersion, k.kind, more)
}

func (k template) policy(selector string) string {
	return object("policy.karmada.io/v1alpha1", "PropagationPolicy", "p", "{placement: {}, resourceSelectors: ["+k.reference(selector)+"]}")
}

func (k template) binding(name string) string {
	return object("work.karmada.io/v1alpha2", "ResourceBinding", name, "{resource: "+k.reference("namespace: shop, name: web")+"}")
}

func planners() []plan.Planner {
	return []plan.Planner{collaset.Planner{}, podlifecycle.Planner{}, application.Planner{}, edge.ApplicationPlanner{}}
}

func images(c *plantest.Cluster) string {
	var images []string
	for _, pod := range plantest.List(c, kube.PodKind, plan.Query{}) {
		images = append(images, pod.Spec.Containers[0].Image)
	}
	return strings.Join(images, " ")
}

func TestATemplateDoesNotRunOnTheHub(t *testing.T) {
	type stages = []exploretest.Stage
	apply, remove := exploretest.Apply, exploretest.Delete
	takesAll := object("propagationstrategy.karmada.io/v1alpha1", "PropagationPolicy", "p", "{}")
	for _, k := range templates {
		v1, v2, policy, binding := k.with("v1"), k.with("v2"), k.policy("name: web"), k.binding("web-"+strings.ToLower(k.kind))
		inKubeSystem := func(text string) string { return strings.ReplaceAll(text, "namespace: shop", "namespace: kube-system") }
		clusterPolicy := strings.NewReplacer("PropagationPolicy", "ClusterPropagationPolicy", "namespace: shop, ", "").Replace(policy)
		tests := map[string]struct {
			stages stages
			images string
			// says is set if there is a wait or a warning.
			says bool
		}{
			"with no policy it runs":            {stages: stages{apply(v1)}, images: "v1"},
			"a policy names it":                 {stages: stages{apply(v1, policy)}, says: true},
			"a policy selects its labels":       {stages: stages{apply(v1, k.policy("labelSelector: {matchLabels: {tier: front}}"))}, says: true},
			"a cluster policy names it":         {stages: stages{apply(v1, clusterPolicy)}, says: true},
			"a v0.2.0 policy takes everything":  {stages: stages{apply(v1, takesAll)}, images: map[string]string{"Application": "v1"}[k.kind], says: true},
			"and another names it":              {stages: stages{apply(v1, takesAll, policy)}, says: true},
			"a policy names another":            {stages: stages{apply(v1, k.policy("name: api"))}, images: "v1"},
			"a policy selects other labels":     {stages: stages{apply(v1, k.policy("labelSelector: {matchLabels: {tier: back}}"))}, images: "v1"},
			"it has its binding":                {stages: stages{apply(v1, policy, binding)}},
			"or one that was written by hand":   {stages: stages{apply(v1, k.binding("mine"))}},
			"a hub's own namespace is not sent": {stages: stages{apply(inKubeSystem(v1), inKubeSystem(binding), clusterPolicy)}, images: "v1"},
			"it runs once the policy is gone":   {stages: stages{apply(v1, policy), remove(policy)}, images: "v1"},
			"what it had made stays as it is":   {stages: stages{apply(v1), apply(binding), apply(v2)}, images: "v1", says: true},
			"until the binding is gone":         {stages: stages{apply(v1), apply(binding), apply(v2), remove(binding)}, images: "v2"},
			"or it is deleted":                  {stages: stages{apply(v1), apply(binding), remove(v1)}},
		}
		for name, tc := range tests {
			t.Run(k.kind+"/"+name, func(t *testing.T) {
				c := plantest.New(plantest.Options{Planners: planners()})
				var report plantest.Report
				for _, stage := range tc.stages {
					require.NoError(t, stage(c))
					var err error
					report, err = c.Settle(t.Context())
					require.NoError(t, err)
				}
				assert.Equal(t, tc.images, images(c), report.Waiting)
				waits := slices.ContainsFunc(report.Waiting, func(w plantest.Wait) bool { return w.Reason == plan.ReasonPropagated })
				warns := slices.ContainsFunc(report.Warnings, func(w plantest.Warning) bool { return w.Reason == plan.ReasonPropagated })
				assert.Equal(t, tc.says, waits || warns)
			})
		}
	}
}

func TestARunThatHasBegunLosesItsFinalizer(t *testing.T) {
	for _, k := range templates[1:] {
		t.Run(k.kind, func(t *testing.T) {
			var c *plantest.Cluster
			// The binding comes just as the pod is created.
			c = plantest.New(plantest.Options{Planners: planners(), Intercept: func(_ string, step plan.Step) error {
				if step.Verb == plan.Create && step.Ref.GVK == kube.PodKind.GVK {
					require.NotEmpty(t, step.After.GetFinalizers())
					require.NoError(t, exploretest.Apply(k.binding("mine"))(c))
				}
				return nil
			}})
			require.NoError(t, exploretest.Apply(k.with("v1"))(c))
			_, err := c.Settle(t.Context())
			require.NoError(t, err)
			assert.Empty(t, plantest.Get(c, kube.PodKind, "shop", "web").Finalizers)
		})
	}
}

// An old view may lack the policy, or the binding that has outlived it.
func TestExploreTemplatesOnAHub(t *testing.T) {
	var stages []exploretest.Stage
	for _, k := range templates {
		policy := k.policy("name: web")
		stages = append(stages, exploretest.Apply(policy, k.with("v1")), exploretest.Delete(policy), exploretest.Apply(k.with("v2")))
	}
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: append(planners(), hub.BindingPlanner{})},
		Stages:  stages,
		Watch: func(*plantest.Cluster) exploretest.Check {
			return func(record plantest.Record) error {
				if record.Step.Ref.GVK == kube.PodKind.GVK {
					return fmt.Errorf("%s was written on the hub", record.Step.Ref)
				}
				return nil
			}
		},
		State: exploretest.Metadata,
	})
}
