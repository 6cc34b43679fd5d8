package plan_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

func ExampleKind_Apply() {
	desired := &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 5432}}},
	}
	var first plan.Plan
	first.Add(kube.ServiceKind.Apply(nil, desired))
	fmt.Println(first.Steps[0].Verb, first.Steps[0].Ref)

	// The server fills in defaults, which are no difference.
	live := first.Steps[0].After.(*corev1.Service)
	live.Spec.ClusterIP, live.Spec.Ports[0].Protocol = "10.0.0.7", corev1.ProtocolTCP
	var second plan.Plan
	second.Add(kube.ServiceKind.Apply(live, desired))
	fmt.Println(len(second.Steps), "steps")
	// Output:
	// create Service shop/db
	// 0 steps
}

type setEdit func(*appsv1.StatefulSet)

func statefulSet(edits ...setEdit) *appsv1.StatefulSet {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"}}
	set.Spec.Template.Spec.Containers = []corev1.Container{{Name: "db", Image: "db:1"}}
	return edited(set, edits...)
}

func edited(set *appsv1.StatefulSet, edits ...setEdit) *appsv1.StatefulSet {
	set = set.DeepCopy()
	for _, edit := range edits {
		edit(set)
	}
	return set
}

func serverDefaults(set *appsv1.StatefulSet) {
	set.UID, set.ResourceVersion = "set", "7"
	set.Spec.RevisionHistoryLimit = ptr.To[int32](10)
	set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: "RollingUpdate", RollingUpdate: &appsv1.RollingUpdateStatefulSetStrategy{}}
	set.Spec.Template.Spec.Containers[0].ImagePullPolicy = corev1.PullIfNotPresent
	set.Status.Replicas = 1
}

func withImage(image string) setEdit {
	return func(set *appsv1.StatefulSet) { set.Spec.Template.Spec.Containers[0].Image = image }
}

func withEnv(name string) setEdit {
	return func(set *appsv1.StatefulSet) {
		container := &set.Spec.Template.Spec.Containers[0]
		container.Env = append(container.Env, corev1.EnvVar{Name: name, Value: "1"})
	}
}

func withController(uid types.UID) setEdit {
	return func(set *appsv1.StatefulSet) {
		set.OwnerReferences = []metav1.OwnerReference{{Kind: "Database", Name: string(uid), UID: uid, Controller: ptr.To(true)}}
	}
}

func applied[T plan.Object](kind plan.Kind[T], live, desired T) plan.Plan {
	var p plan.Plan
	p.Add(kind.Apply(live, desired))
	return p
}

func storedSet(t *testing.T, desired *appsv1.StatefulSet, edits ...setEdit) *appsv1.StatefulSet {
	p := applied(kube.StatefulSetKind, nil, desired)
	require.Len(t, p.Steps, 1)
	require.Equal(t, plan.Create, p.Steps[0].Verb)
	return edited(edited(p.Steps[0].After.(*appsv1.StatefulSet), serverDefaults), edits...)
}

func TestApplyUpdates(t *testing.T) {
	onDelete := func(set *appsv1.StatefulSet) {
		set.Spec.UpdateStrategy = appsv1.StatefulSetUpdateStrategy{Type: "OnDelete"}
	}
	tests := map[string]struct {
		live, desired *appsv1.StatefulSet
		// want are the edits that lead from a defaulted set to the result.
		want []setEdit
	}{
		"a changed field is set, and defaults stay": {
			live: storedSet(t, statefulSet()), desired: statefulSet(withImage("db:2")), want: []setEdit{withImage("db:2")},
		},
		"an outside edit is undone": {
			live: storedSet(t, statefulSet(), withImage("db:0")), desired: statefulSet(),
		},
		"what is no longer set goes": {
			live: storedSet(t, statefulSet(withEnv("A"))), desired: statefulSet(),
		},
		"another's item stays when ours goes": {
			live: storedSet(t, statefulSet(withEnv("A")), withEnv("THEIRS")), desired: statefulSet(), want: []setEdit{withEnv("THEIRS")},
		},
		"another's item stays when we first set the list": {
			live: storedSet(t, statefulSet(), withEnv("THEIRS")), desired: statefulSet(withEnv("A")), want: []setEdit{withEnv("THEIRS"), withEnv("A")},
		},
		"a set that is taken over loses nothing": {
			live: statefulSet(serverDefaults, withEnv("A"), withEnv("THEIRS")), desired: statefulSet(withEnv("A")), want: []setEdit{withEnv("A"), withEnv("THEIRS")},
		},
		"the defaults of another alternative go": {
			live: storedSet(t, statefulSet()), desired: statefulSet(onDelete), want: []setEdit{onDelete},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			live, desired := tc.live.DeepCopy(), tc.desired.DeepCopy()
			p := applied(kube.StatefulSetKind, live, desired)
			require.Len(t, p.Steps, 1)
			assert.Empty(t, p.Waiting)
			assert.Equal(t, tc.live, live)
			assert.Equal(t, tc.desired, desired)

			after := p.Steps[0].After.(*appsv1.StatefulSet)
			assert.Equal(t, plan.Plan{}, applied(kube.StatefulSetKind, after, desired), "at rest")
			after.Annotations = nil
			assert.Equal(t, edited(statefulSet(serverDefaults), tc.want...), after)
		})
	}
}

func TestApplyHolds(t *testing.T) {
	tests := map[string]struct {
		live, desired *appsv1.StatefulSet
		want          plan.Reason
		message       string
	}{
		"another controller": {
			live: statefulSet(withController("theirs")), desired: statefulSet(withController("ours")),
			want: plan.ReasonNotOwned, message: "StatefulSet shop/db is controlled by Database theirs",
		},
		"being deleted": {
			live: statefulSet(func(set *appsv1.StatefulSet) { set.DeletionTimestamp = &metav1.Time{} }), desired: statefulSet(),
			want: plan.ReasonTerminating, message: "is being deleted",
		},
		"another name": {
			live: statefulSet(func(set *appsv1.StatefulSet) { set.Name = "cache" }), desired: statefulSet(),
			want: plan.ReasonInvalid, message: "StatefulSet shop/cache",
		},
		"too large to create": {
			desired: statefulSet(withImage(strings.Repeat("x", 300_000))), want: plan.ReasonTooLarge, message: "256 KiB",
		},
		"too large to update": {
			live: statefulSet(), desired: statefulSet(withImage(strings.Repeat("x", 300_000))), want: plan.ReasonTooLarge, message: "256 KiB",
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			p := applied(kube.StatefulSetKind, tc.live, tc.desired)
			assert.Empty(t, p.Steps)
			require.Len(t, p.Waiting, 1)
			assert.Equal(t, tc.want, p.Waiting[0].Reason)
			assert.Contains(t, p.Waiting[0].Message, tc.message)
		})
	}
}

func TestApplyGivesWayToAdmission(t *testing.T) {
	rewrite := withImage("mirror/db:1")
	live := storedSet(t, statefulSet(), rewrite)
	for range 2 {
		p := applied(kube.StatefulSetKind, live, statefulSet())
		require.Len(t, p.Steps, 1)
		live = edited(p.Steps[0].After.(*appsv1.StatefulSet), rewrite)
	}
	p := applied(kube.StatefulSetKind, live, statefulSet())
	assert.Empty(t, p.Steps)
	require.Len(t, p.Waiting, 1)
	assert.Equal(t, plan.ReasonOverruled, p.Waiting[0].Reason)
	assert.Contains(t, p.Waiting[0].Message, "spec.template.spec.containers[0].image")

	assert.Len(t, applied(kube.StatefulSetKind, live, statefulSet(withImage("db:2"))).Steps, 1, "a new desired object is written")
}

func TestApplyWritesEachNewValueOfASecretAndRecordsNone(t *testing.T) {
	var live *corev1.Secret
	for i := range 10 {
		password := fmt.Sprint("password-", i)
		desired := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "db"}, Data: map[string][]byte{"key": []byte(password)}}
		p := applied(kube.SecretKind, live, desired)
		require.Len(t, p.Steps, 1)
		live = p.Steps[0].After.(*corev1.Secret)
		assert.Equal(t, password, string(live.Data["key"]))
		assert.Contains(t, live.Annotations["kubeplan.io/last-applied"], `"data":{"key":""}`)
	}
}

func TestApplyTakesAKindWithoutAGoType(t *testing.T) {
	kind := plan.Unstructured(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Topic"})
	topic := func(spec map[string]any) *unstructured.Unstructured {
		return &unstructured.Unstructured{Object: map[string]any{"metadata": map[string]any{"name": "orders"}, "spec": spec}}
	}
	live := applied(kind, nil, topic(map[string]any{"partitions": 3, "compact": true})).Steps[0].After.(*unstructured.Unstructured)
	assert.Equal(t, "Topic", live.GetKind())
	require.NoError(t, unstructured.SetNestedField(live.Object, "7d", "spec", "retention"))

	p := applied(kind, live, topic(map[string]any{"partitions": 6}))
	require.Len(t, p.Steps, 1)
	assert.Equal(t, map[string]any{"partitions": int64(6), "retention": "7d"}, p.Steps[0].After.(*unstructured.Unstructured).Object["spec"])
}
