package engines_test

import (
	"context"
	"fmt"
	"math/bits"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// bill is what the engines asked of the API server. A write counts even if it met a conflict.
type bill struct {
	// toPods holds the reasons of the writes to each name, which a pod and its successor share.
	toPods map[string][]plan.Reason
	// shared counts the writes to other objects.
	shared int
	// podLists counts the lists of pods past the cache, and ruleReads those of whole rule objects.
	podLists, ruleReads int
}

// billed is a planner whose reads past the cache go on a bill.
type billed struct {
	plan.Planner
	bill *bill
}

func (b billed) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	return b.Planner.Plan(ctx, billedReader{r, b.bill}, req)
}

type billedReader struct {
	plan.Reader
	bill *bill
}

func (r billedReader) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	switch {
	case !q.Fresh || q.MetadataOnly:
	case q.GVK == kusion.PodTransitionRuleKind.GVK:
		r.bill.ruleReads++
	case q.GVK == kube.PodKind.GVK && q.Name == "" && q.Node == "":
		r.bill.podLists++
	}
	return r.Reader.Read(ctx, q)
}

func billedCluster() (*plantest.Cluster, *bill) {
	b := &bill{toPods: map[string][]plan.Reason{}}
	options := plantest.Options{Kinds: engines.Kinds()}
	var names []string
	for _, planner := range engines.Planners() {
		options.Planners, names = append(options.Planners, billed{planner, b}), append(names, planner.Info().Name)
	}
	options.Intercept = func(planner string, step plan.Step) error {
		switch {
		case !slices.Contains(names, planner):
		case step.Ref.GVK == kube.PodKind.GVK:
			b.toPods[step.Ref.Name] = append(b.toPods[step.Ref.Name], step.Reason)
		default:
			b.shared++
		}
		return nil
	}
	return plantest.New(options), b
}

// cost is the most that a change may take. Only eachPod may be paid for each pod.
type cost struct {
	eachPod          []plan.Reason
	shared, podLists int
}

func (c cost) check(t *testing.T, b *bill, pods int) {
	t.Helper()
	require.Len(t, b.toPods, pods)
	t.Logf("%d writes to other objects, %d lists of pods", b.shared, b.podLists)
	longest := []plan.Reason{}
	for _, writes := range b.toPods {
		if len(writes) > len(longest) {
			longest = writes
		}
	}
	assert.ElementsMatch(t, c.eachPod, longest, "writes to the pod that had most")
	if slices.Contains(c.eachPod, "ScaleOut") {
		// Pods are created in batches that double, each with a write to two statuses and to the IDs.
		c.shared += 3 * bits.Len(uint(pods))
	}
	assert.LessOrEqual(t, b.shared, c.shared, "writes to other objects")
	assert.LessOrEqual(t, b.podLists, c.podLists, "lists of pods past the cache")
	assert.Zero(t, b.ruleReads, "whole rule objects read past the cache")
	*b = bill{toPods: map[string][]plan.Reason{}}
}

func node(name string) string {
	return fmt.Sprintf(`{apiVersion: v1, kind: Node, metadata: {name: %s}}`, name)
}

const drainOfOld = `{apiVersion: nodeops.k8s.preferred.jp/v1alpha1, kind: NodeOperation, metadata: {name: reboot}, spec: {nodeName: old, jobTemplate:
  {metadata: {namespace: shop}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: work, image: work}]}}}}}}`

// At either size a rule lets the pods go in ten batches, and the default budget in five, so one
// bound on what they share holds for both.
func TestWritesOfACollaSet(t *testing.T) {
	type writes = []plan.Reason
	create := writes{"ScaleOut", "TrafficOn", "InService"}
	takeOut := writes{"Preparing", "TrafficOff", "Operating"}
	bringBack := writes{"UpdatedInPlace", "UpdateFinished", "Completing", "TrafficOn", "InService"}
	note := writes{plan.ReasonStatusChanged}
	tests := map[string]struct {
		beside                []string
		create, update, drain cost
	}{
		"alone": {
			create: cost{create, 8, 0},
			update: cost{slices.Concat(writes{"UpdateBegun"}, takeOut, bringBack), 52, 0},
			drain:  cost{slices.Concat(writes{"Handover"}, takeOut, writes{"Draining"}, create), 18, 0},
		},
		"under a disruption budget": {
			beside: []string{`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {namespace: shop, name: web},
  spec: {maxUnavailable: 10%, selector: {matchLabels: {app: web}}}}`},
			create: cost{create, 8, 0},
			update: cost{slices.Concat(writes{"UpdateBegun"}, takeOut, bringBack), 52, 0},
			drain:  cost{slices.Concat(writes{"Handover"}, takeOut, writes{"Draining"}, create), 100, 30},
		},
		"under a rule": {
			beside: []string{tenthAtATime("shop", "web")},
			create: cost{slices.Concat(create, note), 10, 0},
			update: cost{slices.Concat(writes{"UpdateBegun"}, note, takeOut, bringBack), 160, 20},
			drain:  cost{slices.Concat(writes{"Handover"}, note, takeOut, writes{"Draining"}, create, note), 147, 20},
		},
	}
	for name, tc := range tests {
		for _, pods := range []int{10, 50} {
			t.Run(fmt.Sprint(name, "/", pods), func(t *testing.T) {
				c, b := billedCluster()
				change := func(most cost, image, onNode string, texts ...string) {
					t.Helper()
					report := applyAndSettle(t, c, append(texts, collaSet("shop", "web", image, pods))...)
					require.Empty(t, report.Waiting)
					running := plantest.List(c, kube.PodKind, plan.Query{Node: onNode})
					require.Len(t, running, pods)
					for _, pod := range running {
						require.Equal(t, image, pod.Status.ContainerStatuses[0].Image)
					}
					most.check(t, b, pods)
				}
				change(tc.create, "web:1", "old", append([]string{node("old")}, tc.beside...)...)
				change(tc.update, "web:2", "old")
				change(tc.drain, "web:2", "new", node("new"), drainOfOld)
			})
		}
	}
}
