package poddecoration_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/decoration/poddecoration"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func requireStorable(t *testing.T, obj plan.Object) {
	data, err := json.Marshal(obj)
	require.NoError(t, err)
	t.Logf("%T: %d bytes", obj, len(data))
	require.Less(t, len(data), 1536<<10)
}

func TestADecoratedSetOf5000CanBeStored(t *testing.T) {
	name := strings.Repeat("n", 20)
	w := newWorld(t, decor(name, proxy("v1")))
	require.NoError(t, w.Load(set(name, 5000)))
	p := w.planFrom(w, collaset.Planner{}, name)
	require.Empty(t, p.Waiting)
	decorated := 0
	for _, step := range p.Steps {
		requireStorable(t, step.After)
		if context, ok := step.After.(*kusion.ResourceContext); ok {
			decorated = len(slices.DeleteFunc(context.Spec.Contexts, func(entry kusion.ContextDetail) bool {
				return entry.Data["PodName"] == "" || entry.Data["PodDecorationRevisions"] == ""
			}))
		}
	}
	assert.Equal(t, 5000, decorated)
}

func TestStatusListsPodsWhileTheyFit(t *testing.T) {
	name := strings.Repeat("n", 57)
	for _, tc := range []struct{ pods, listed int }{{5000, 5000}, {11000, 0}} {
		t.Run(fmt.Sprint(tc.pods), func(t *testing.T) {
			w := newWorld(t, set(name, 0), decor(name, proxy("v1")))
			owner := kusion.CollaSetKind.ControllerRef(plantest.Get(w.Cluster, kusion.CollaSetKind, namespace, name))
			revision := plantest.Get(w.Cluster, kusion.PodDecorationKind, namespace, name).Status.UpdatedRevision
			var pods []plan.Object
			for i := range tc.pods {
				pods = append(pods, &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
					Namespace: namespace, Name: fmt.Sprintf("%s-%05d", name, i), OwnerReferences: []metav1.OwnerReference{owner},
					Labels: map[string]string{"app": "web", kusion.PodDecorationLabelPrefix + name: revision},
				}})
			}
			p := w.planFrom(typedCache{w, map[schema.GroupVersionKind][]plan.Object{kube.PodKind.GVK: pods}}, poddecoration.Planner{}, name)
			require.Len(t, p.Steps, 1)
			stored := p.Steps[0].After.(*kusion.PodDecoration)
			requireStorable(t, stored)
			assert.EqualValues(t, tc.pods, stored.Status.MatchedPods)
			assert.Len(t, stored.Status.Details[0].Pods, tc.listed)
			assert.Equal(t, tc.listed == 0, slices.ContainsFunc(p.Warnings, func(w plan.Warning) bool { return w.Reason == plan.ReasonTooLarge }))
		})
	}
}
