package podtransitionrule_test

import (
	"context"
	"fmt"
	"net/http"
	"testing"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/podlifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
)

func TestExplore(t *testing.T) {
	const size = 3
	setOf := func(size int, container string) string {
		return fmt.Sprintf(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: web}, spec: {replicas: %d,
			namingStrategy: {podNamingSuffixPolicy: PersistentSequence}, selector: {matchLabels: {app: web}},
			template: {metadata: {labels: {app: web}}, spec: {nodeName: node, containers: [{name: app, %s}]}}}}`, size, container)
	}
	set := func(container string) string { return setOf(size, container) }
	selecting := func(name, selector, rules string) string {
		return fmt.Sprintf(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: PodTransitionRule, metadata: {name: %s}, spec: {selector: {%s}, rules: [%s]}}`, name, selector, rules)
	}
	ruleObject := func(name, rules string) string { return selecting(name, "", rules) }
	const (
		oneAtATime = `{name: budget, availablePolicy: {maxUnavailableValue: 1}}`
		keepOne    = `{name: floor, availablePolicy: {minAvailableValue: 1}}`
		approval   = `{name: ask, webhook: {failurePolicy: Fail, clientConfig: {url: "https://approver.example", poll: {url: "https://approver.example"}}}}`
	)
	apply := exploretest.Apply
	scenarios := map[string]struct {
		size, budget int
		stages       []exploretest.Stage
	}{
		"two objects pace an update in place": {size, 1, []exploretest.Stage{
			apply(set("image: v1"), ruleObject("a", oneAtATime), ruleObject("b", keepOne)),
			apply(set("image: v2")),
			exploretest.Delete(ruleObject("a", ""), ruleObject("b", "")),
		}},
		"objects with different selectors pace a recreate": {size, 1, []exploretest.Stage{
			apply(set("image: v1"), selecting("a", "matchLabels: {app: web}", oneAtATime),
				selecting("b", `matchExpressions: [{key: collaset.kusionstack.io/instance-id, operator: In, values: ["0", "1"]}]`, keepOne)),
			apply(set("image: v2, args: [--fast]")),
		}},
		"a budget and a polled webhook pace a recreate": {size, 1, []exploretest.Stage{
			apply(set("image: v1"), ruleObject("a", oneAtATime+","+approval)),
			apply(set("image: v2, args: [--fast]")),
		}},
		// Only a budget of several grants a slot while another pod is being replaced.
		"a budget of three paces a recreate": {6, 3, []exploretest.Stage{
			apply(setOf(6, "image: v1"), ruleObject("a", `{name: budget, availablePolicy: {maxUnavailableValue: 3}}`)),
			apply(setOf(6, "image: v2, args: [--fast]")),
		}},
	}
	// No request leaves the test: this function is the approver.
	approver := plan.CallerFunc(func(_ context.Context, call plan.Call) (plan.Answer, error) {
		body := `{"success":true,"finished":true}`
		if call.Method == http.MethodPost {
			body = `{"success":true,"poll":true,"taskId":"t"}`
		}
		return plan.Answer{StatusCode: http.StatusOK, Body: []byte(body)}, nil
	})
	for name, tc := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{
					Planners: []plan.Planner{collaset.Planner{}, podlifecycle.Planner{}, podtransitionrule.Planner{}},
					StandIns: []plan.Planner{exploretest.Balancer{}}, Caller: approver,
				},
				Stages: tc.stages, State: exploretest.Metadata,
				Watch: func(c *plantest.Cluster) exploretest.Check {
					started := false
					return func(record plantest.Record) error {
						if record.Step.Ref.GVK != kube.PodKind.GVK {
							return nil
						}
						pods, err := kube.PodKind.List(t.Context(), c, plan.Query{})
						serving := 0
						for _, pod := range pods {
							if lifecycle.Available(pod) && pod.DeletionTimestamp == nil {
								serving++
							}
						}
						if started = started || serving == tc.size; started && serving < tc.size-tc.budget {
							return fmt.Errorf("only %d of %d pods are in service", serving, tc.size)
						}
						return err
					}
				},
			})
		})
	}
}
