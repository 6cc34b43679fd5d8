package plan_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// careless answers every query with everything that it has.
type careless struct {
	plan.Reader
	objects []plan.Object
	err     error
}

func (c careless) Read(context.Context, plan.Query) ([]plan.Object, error) { return c.objects, c.err }

func TestListFiltersSortsAndConverts(t *testing.T) {
	owned := pod("shop", "b")
	owned.Labels, owned.OwnerReferences = map[string]string{"app": "web"}, []metav1.OwnerReference{{UID: "owner"}}
	tree := &unstructured.Unstructured{Object: map[string]any{
		"kind": "Pod", "metadata": map[string]any{"namespace": "shop", "name": "a"}, "spec": map[string]any{"nodeName": "n1"},
	}}
	reader := careless{objects: []plan.Object{owned, tree, pod("bank", "c")}}
	tests := map[string]struct {
		query plan.Query
		want  []string
	}{
		"everything":   {plan.Query{}, []string{"c", "a", "b"}},
		"by namespace": {plan.Query{Namespace: "shop"}, []string{"a", "b"}},
		"by name":      {plan.Query{Name: "b"}, []string{"b"}},
		"by label":     {plan.Query{Labels: labels.Set{"app": "web"}.AsSelector()}, []string{"b"}},
		"by owner":     {plan.Query{Owner: "owner"}, []string{"b"}},
		"by node":      {plan.Query{Node: "n1"}, []string{"a"}},
		"by predicate": {plan.Query{Where: kube.PodKind.Where(func(pod *corev1.Pod) bool { return pod.Spec.NodeName != "" })}, []string{"a"}},
		"by predicate and namespace": {
			plan.Query{Namespace: "shop", Where: kube.PodKind.Where(func(pod *corev1.Pod) bool { return pod.Spec.NodeName == "" })}, []string{"b"},
		},
		"nothing": {plan.Query{Labels: labels.Nothing()}, nil},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pods, err := kube.PodKind.List(t.Context(), reader, tc.query)
			require.NoError(t, err)
			var got []string
			for _, pod := range pods {
				got = append(got, pod.Name)
			}
			assert.Equal(t, tc.want, got)
		})
	}
}

func TestWhereHidesNoUnreadableObject(t *testing.T) {
	broken := &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "a"}, "spec": "text"}}
	none := plan.Query{Where: kube.PodKind.Where(func(*corev1.Pod) bool { return false })}
	_, err := kube.PodKind.List(t.Context(), careless{objects: []plan.Object{broken}}, none)
	require.ErrorContains(t, err, "decode Pod a")
}

func TestGetNeverTakesAnErrorForNone(t *testing.T) {
	broken := errors.New("broken")
	_, _, err := kube.PodKind.In("east").Get(t.Context(), careless{err: broken}, "shop", "a")
	require.ErrorIs(t, err, broken)
	require.ErrorContains(t, err, "Pod shop/a in cluster east")

	_, found, err := kube.PodKind.Get(t.Context(), careless{objects: []plan.Object{pod("shop", "a")}}, "shop", "")
	require.NoError(t, err)
	assert.False(t, found, "an empty name names nothing")

	_, found, err = kube.PodKind.Get(t.Context(), careless{err: broken}, "shop", "../a")
	require.NoError(t, err)
	assert.False(t, found, "nor does one that no object can have")
}

// shuffledPods answers in no order, as an informer's cache does.
func shuffledPods(count int) plan.Reader {
	objects := make([]plan.Object, count)
	for i, at := range rand.New(rand.NewPCG(1, 0)).Perm(count) {
		objects[at] = pod("shop", fmt.Sprint("web-", i))
	}
	return careless{objects: objects}
}

func BenchmarkList(b *testing.B) {
	for _, count := range []int{5, 500, 5000} {
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			reader := shuffledPods(count)
			pods, err := kube.PodKind.List(b.Context(), reader, plan.Query{})
			require.NoError(b, err)
			require.Len(b, pods, count)
			require.Equal(b, "web-0", pods[0].Name)
			b.ReportAllocs()
			for b.Loop() {
				_, _ = kube.PodKind.List(b.Context(), reader, plan.Query{})
			}
		})
	}
}

func TestListAllocations(t *testing.T) {
	reader := shuffledPods(5000)
	assert.Less(t, testing.AllocsPerRun(2, func() { _, _ = kube.PodKind.List(t.Context(), reader, plan.Query{}) }), 20.0)
}
