package v1alpha1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"

	nt "github.com/kubeplan/kubeplan/internal/test/nodetest"
	"github.com/kubeplan/kubeplan/plan"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

func TestValidate(t *testing.T) {
	type operation = api.NodeOperation
	const job = "spec.template.spec.jobTemplate."
	tests := map[string]struct {
		obj  plan.Validatable
		old  plan.Object
		want []string
	}{
		"a valid operation":             {obj: nt.Operation("op", "a")},
		"a pending operation may move":  {obj: nt.Operation("op", "a"), old: nt.Operation("op", "b")},
		"an active operation may not":   {obj: nt.Operation("op", "a"), old: nt.Operation("op", "b", func(o *operation) { o.Status.Phase = "Drained" }), want: []string{"spec.nodeName"}},
		"an empty selector is accepted": {obj: nt.NodeBudget("all", 1, func(b *api.NodeDisruptionBudget) { b.Spec.Selector = map[string]string{} })},
		"every fault of an operation": {
			obj: nt.Operation("op", "", func(o *operation) {
				o.Spec.EvictionStrategy, o.Spec.JobTemplate.Metadata.Name, o.Spec.JobTemplate.Spec.Template.Spec.RestartPolicy = "evict", "My Job", "Always"
			}),
			want: []string{"spec.nodeName", "spec.evictionStrategy", "spec.jobTemplate.metadata.name", "spec.jobTemplate.spec.template.spec.restartPolicy"},
		},
		"an empty operation template": {
			obj:  &api.NodeOperationTemplate{},
			want: []string{job + "metadata.namespace", job + "spec.template.spec.containers", job + "spec.template.spec.restartPolicy"},
		},
		"a budget": {
			obj:  &api.NodeDisruptionBudget{Spec: api.NodeDisruptionBudgetSpec{TaintTargets: []api.TaintTarget{{Operator: "In"}}}},
			want: []string{"spec.selector", "spec.taintTargets[0].operator"},
		},
		"a budget's selector that no node could match": {
			obj: nt.NodeBudget("typo", 1, func(b *api.NodeDisruptionBudget) { b.Spec.Selector["pool"] = "a, b" }), want: []string{"spec.selector"},
		},
		"an operation's selector that no budget could match": {
			obj:  nt.Operation("op", "a", func(o *operation) { o.Spec.NodeDisruptionBudgetSelector = map[string]string{"pool=work": ""} }),
			want: []string{"spec.nodeDisruptionBudgetSelector"},
		},
		"an empty remediation": {obj: &api.NodeRemediation{}, want: []string{"spec.nodeName", "spec.nodeOperationTemplateName", "spec.rule.conditions"}},
		"a remediation template": {
			obj: nt.With(&api.NodeRemediationTemplate{}, func(t *api.NodeRemediationTemplate) {
				t.Spec.Template.Spec = api.NodeRemediationSpecTemplate{NodeOperationTemplateName: "repair", Rule: api.NodeRemediationRule{Conditions: []api.NodeConditionMatcher{{}}}}
			}),
			want: []string{"spec.nodeSelector", "spec.template.spec.rule.conditions[0].type", "spec.template.spec.rule.conditions[0].status"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var got []string
			for _, err := range tc.obj.Validate(tc.old) {
				got = append(got, err.Field)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestCompareNodeCondition(t *testing.T) {
	type rule = []api.NodeConditionMatcher
	conditions := []corev1.NodeCondition{{Type: "Hot", Status: "True"}, {Type: "Full", Status: "False"}, {Type: "Ready", Status: "Unknown"}}
	tests := map[string]struct {
		rule rule
		want api.NodeStatus
	}{
		"an empty rule":                {nil, ""},
		"all match, Unknown included":  {rule{{Type: "Hot", Status: "True"}, {Type: "Ready", Status: "Unknown"}}, "Bad"},
		"a missing condition fails":    {rule{{Type: "Hot", Status: "True"}, {Type: "Wet", Status: "True"}}, "OK"},
		"Unknown wins after a failure": {rule{{Type: "Full", Status: "True"}, {Type: "Ready", Status: "False"}}, ""},
		"and before one":               {rule{{Type: "Ready", Status: "False"}, {Type: "Full", Status: "True"}}, ""},
	}
	for name, tc := range tests {
		var r api.NodeRemediation
		r.Spec.Rule.Conditions = tc.rule
		assert.Equal(t, tc.want, r.CompareNodeCondition(conditions), name)
	}
}

func TestIsTarget(t *testing.T) {
	taint := &corev1.Taint{Key: "down", Value: "disk", Effect: "NoSchedule"}
	for target, want := range map[api.TaintTarget]bool{
		{Operator: "Exists"}: true, {Key: "down", Value: "disk"}: true, {Key: "down"}: false,
		{Key: "up", Operator: "Exists"}: false, {Operator: "Exists", Effect: "NoExecute"}: false,
	} {
		assert.Equal(t, want, target.IsTarget(taint), "%+v", target)
	}
}
