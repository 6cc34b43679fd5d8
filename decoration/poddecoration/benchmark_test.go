package poddecoration_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// typedCache answers each query from objects that are decoded already, as an
// informer's cache does.
type typedCache struct {
	plan.Reader
	objects map[schema.GroupVersionKind][]plan.Object
}

func (c typedCache) Read(ctx context.Context, q plan.Query) (objects []plan.Object, err error) {
	if q.Name != "" {
		return c.Reader.Read(ctx, q)
	}
	if c.objects[q.GVK] == nil {
		c.objects[q.GVK], err = c.Reader.Read(ctx, plan.Query{GVK: q.GVK, As: q.As})
	}
	return c.objects[q.GVK], err
}

// decoratedSet returns a set at rest under a rule of 10% and a decoration.
func decoratedSet(t testing.TB, size int) world {
	rule := &kusion.PodTransitionRule{}
	rule.Name = "budget"
	overlay(&rule.Spec, `{selector: {matchLabels: {app: web}}, rules: [{name: budget, availablePolicy: {maxUnavailableValue: 10%}}]}`)
	options := plantest.Options{Planners: append(planners(false), podtransitionrule.Planner{})}
	w := newWorldWith(t, options, set("web", size), decor("mesh", proxy("v1")), rule)
	require.EqualValues(t, size, w.mesh().Status.UpdatedAvailablePods)
	return w
}

// stall releases a sidecar that never turns ready to half of the pods. The change
// stops with a tenth updated, and the rest of that half waiting for the rule.
func stall(w world, size int) {
	w.editMesh(proxy("broken"), partition(size/2))
	waiting := 0
	for _, pod := range plantest.List(w.Cluster, kube.PodKind, plan.Query{}) {
		if lifecycle.PhaseOf(pod) == lifecycle.PhasePreCheck {
			waiting++
		}
	}
	require.EqualValues(w.t, size/10, w.mesh().Status.UpdatedPods)
	require.Equal(w.t, size/2-size/10, waiting)
}

// onePass returns a function that plans the set, the decoration and the rule once each.
func onePass(w world) func() (steps int) {
	cache := typedCache{w, map[schema.GroupVersionKind][]plan.Object{}}
	return func() int {
		return len(w.planFrom(cache, collaset.Planner{}, "web").Steps) +
			len(w.planFrom(cache, poddecoration.Planner{}, "mesh").Steps) +
			len(w.planFrom(cache, podtransitionrule.Planner{}, "").Steps)
	}
}

func BenchmarkDecoratedSet(b *testing.B) {
	for _, size := range []int{500, 5000} {
		b.Run(fmt.Sprint(size), func(b *testing.B) {
			w := decoratedSet(b, size)
			run := func(name string, atRest bool) {
				pass := onePass(w)
				require.Equal(b, atRest, pass() == 0)
				b.Run(name, func(b *testing.B) {
					b.ReportAllocs()
					for b.Loop() {
						pass()
					}
				})
			}
			run("at-rest", true)
			stall(w, size)
			run("mid-change", true)
			require.NoError(b, w.changeWeb(`template: {spec: {containers: [{name: app, image: app2}]}}`))
			run("beginning-on-all", false)
		})
	}
}

func TestAllocationsForEachPod(t *testing.T) {
	const size = 100
	w := decoratedSet(t, size)
	perPod := func() float64 {
		pass := onePass(w)
		return testing.AllocsPerRun(2, func() { pass() }) / size
	}
	assert.Less(t, perPod(), 40.0, "at rest")
	stall(w, size)
	assert.Less(t, perPod(), 80.0, "in mid-change")
}
