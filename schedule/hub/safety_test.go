package hub_test

import (
	"errors"
	"fmt"
	"maps"
	rand "math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	clusterapi "github.com/kubeplan/kubeplan/types/karmada/cluster/v1alpha1"
	memberapi "github.com/kubeplan/kubeplan/types/karmada/membercluster/v1alpha1"
	policyapi "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

func TestWhatACacheLacksIsNotActedOn(t *testing.T) {
	for name, sends := range map[string]string{
		"today":  policy("p", selectsWeb+on("a")+"association: true"),
		"v0.2.0": legacyPolicy("p", selectsWeb+on("a")+"association: true"),
	} {
		for _, kind := range []string{"Deployment", "ConfigMap", "PropagationPolicy", "Cluster"} {
			t.Run(name+" without "+kind, func(t *testing.T) {
				w := start(t, configMap("conf"), deployment("web", 2, mounts("conf")), sends)
				w.requireRestWith(exploretest.OldView(w, kind))
			})
		}
	}
}

func TestALiftedTaintEvictsNothing(t *testing.T) {
	w := start(t, deployment("web", 2, ""), policy("p", selectsWeb+on("a")))
	old := plantest.Get(w.Cluster, clusterapi.ClusterKind, "", "a")
	old.Spec.Taints = []corev1.Taint{{Key: "k", Effect: corev1.TaintEffectNoExecute}}
	w.requireRestWith(exploretest.OldView(w, "Cluster", old))
}

// A seeded walk through edits of both dialects must come to rest after each, leave
// no Work without a binding, and end with nothing once the templates are gone.
func TestRandomEdits(t *testing.T) {
	selectors := []string{selectsWeb, selectsAPI, selectsDeployments, selectsConf}
	placements := []string{on("a"), on("b, c"), on("nowhere"), dividedOn("a, b")}
	for seed := range seeds(40) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			random := rand.New(rand.NewPCG(seed, 0))
			pick := func(from ...string) string { return from[random.IntN(len(from))] }
			w := start(t)
			present := map[plan.Ref]string{}
			for range 14 {
				spec := pick(selectors...) + pick("association: true, ", "association: false, ")
				text := pick(
					configMap("conf"), deployment(pick("web", "api"), random.IntN(4), pick(mounts("conf"), "volumes: []")), deployment("web", 2, mounts("conf")),
					policy(pick("p", "q"), spec+pick(placements...)), clusterPolicy("p", spec+pick(placements...)), legacyPolicy("p", spec+pick(placements[:3]...)),
				)
				obj := parse(t, text)[0]
				ref := plan.Ref{GVK: obj.GetObjectKind().GroupVersionKind(), Name: obj.GetName()}
				if present[ref] != "" && random.IntN(3) == 0 {
					w.remove(text)
					delete(present, ref)
				} else {
					w.apply(text)
					present[ref] = text
				}
				w.requireRest()
			}
			for _, ref := range slices.SortedFunc(maps.Keys(present), plan.Ref.Compare) {
				if !strings.HasSuffix(ref.GVK.Kind, "Policy") {
					w.remove(present[ref])
				}
			}
			assert.Empty(t, w.works())
			assert.Empty(t, w.bindings())
		})
	}
}

// seeds returns how many of a property test's runs to make.
func seeds(all uint64) uint64 {
	if testing.Short() {
		return all / 10
	}
	return all
}

func TestAStopAtAnyWriteEndsTheSame(t *testing.T) {
	if testing.Short() {
		t.Skip("skipped: -short makes no run for each write")
	}
	run := func(failAt int) (result string, writes int) {
		w := newWorld(t, plantest.Options{Intercept: func(planner string, _ plan.Step) error {
			if planner == "binding" || planner == "placement" || planner == "work" {
				if writes++; writes == failAt {
					return errors.New("stopped")
				}
			}
			return nil
		}}, configMap("conf"), deployment("web", 4, mounts("conf")), legacyPolicy("p", selectsWeb+on("a")+"association: true"))
		w.apply(policy("q", selectsWeb+dividedOn("b, c")+"propagateDeps: true, priority: 1, preemption: Always"))
		w.requireRest()
		return w.works(), writes
	}
	want, writes := run(0)
	require.Equal(t, "b/conf b/web=2 c/conf c/web=2", want)
	for failAt := 1; failAt <= writes; failAt++ {
		got, _ := run(failAt)
		assert.Equal(t, want, got, "stopped at write %d", failAt)
	}
}

func TestRandomObjectsCauseNoPanic(t *testing.T) {
	for seed := range int64(seeds(20)) {
		w := start(t, deployment("web", 2, ""), policy("p", selectsWeb+on("a")))
		for _, kind := range slices.Concat(policyapi.Kinds(), legacyapi.Kinds(), bindingapi.Kinds(), clusterapi.Kinds(), memberapi.Kinds()) {
			obj := apitest.Random(kind, seed)
			obj.SetName("random")
			require.NoError(t, w.Write(t.Context(), plan.Step{Verb: plan.Create, Ref: plan.Kind[plan.Object]{KindInfo: kind}.Ref("shop", "random"), After: obj}).Err)
		}
		w.settle()
		assert.Contains(t, w.waits(), "random:Invalid")
	}
}
