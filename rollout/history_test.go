package rollout_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
)

type settings struct {
	Image    string                `json:"image"`
	Memory   resource.Quantity     `json:"memory"`
	Args     []string              `json:"args"`
	Selector *metav1.LabelSelector `json:"selector"`
}

const (
	wantedData = `{"image":"db:1","memory":"1Gi"}`
	// These names are stored in clusters, and must never change.
	firstName, secondName = "db-699fd644cf", "db-699fd644cd"
)

func owner(name string) *corev1.ConfigMap {
	return &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, UID: "owner"}}
}

func revision(name string, number int64, data string) *appsv1.ControllerRevision {
	return &appsv1.ControllerRevision{
		ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name, OwnerReferences: []metav1.OwnerReference{kube.ConfigMapKind.ControllerRef(owner("db"))}},
		Revision:   number, Data: runtime.RawExtension{Raw: []byte(data)},
	}
}

func reviseInput(revisions ...*appsv1.ControllerRevision) rollout.ReviseInput[settings] {
	return rollout.ReviseInput[settings]{
		Owner: owner("db"), OwnerKind: kube.ConfigMapKind.GVK, Revisions: revisions,
		Content: settings{Image: "db:1", Memory: resource.MustParse("1Gi")},
	}
}

func describe(steps []plan.Step) string {
	var words []string
	for _, step := range steps {
		words = append(words, string(step.Verb), step.Ref.Name)
		if after, ok := step.After.(*appsv1.ControllerRevision); ok {
			words = append(words, fmt.Sprint("#", after.Revision))
		}
	}
	return strings.Join(words, " ")
}

func TestRevise(t *testing.T) {
	type revisions = []*appsv1.ControllerRevision
	foreign := revision(firstName, 7, wantedData)
	foreign.OwnerReferences = nil
	tests := map[string]struct {
		revisions              revisions
		hint                   string
		wantUpdated, wantSteps string
		wantCollisions         int32
	}{
		"the first is number 1":      {wantUpdated: firstName, wantSteps: "create " + firstName + " #1"},
		"new content is highest + 1": {revisions: revisions{revision("a", 4, `{"image":"db:0"}`)}, wantUpdated: firstName, wantSteps: "create " + firstName + " #5"},
		"another encoding is the same content": {
			revisions: revisions{revision("a", 1, `{"args":[],"selector":null,"memory":1073741824, "image":"db:1"}`)}, wantUpdated: "a",
		},
		"an empty selector is not a missing one": {
			revisions: revisions{revision("a", 1, `{"image":"db:1","memory":"1Gi","selector":{}}`)}, wantUpdated: firstName, wantSteps: "create " + firstName + " #2",
		},
		"a rollback renumbers, and makes no object": {
			revisions: revisions{revision("a", 1, wantedData), revision("b", 2, `{}`)}, wantUpdated: "a", wantSteps: "patch a #3",
		},
		"of equals the highest": {revisions: revisions{revision("b", 2, wantedData), revision("a", 1, wantedData)}, wantUpdated: "b"},
		"of equals the one that status names": {
			revisions: revisions{revision("b", 2, wantedData), revision("a", 1, wantedData)}, hint: "a", wantUpdated: "a", wantSteps: "patch a #3",
		},
		"another owner has the name": {revisions: revisions{foreign}, wantUpdated: secondName, wantSteps: "create " + secondName + " #1", wantCollisions: 1},
		"unreadable data has the name": {
			revisions: revisions{revision(firstName, 1, `[]`)}, wantUpdated: secondName, wantSteps: "create " + secondName + " #2", wantCollisions: 1,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			in := reviseInput(tc.revisions...)
			in.Updated = tc.hint
			cluster := plantest.New(plantest.Options{})
			for _, stored := range tc.revisions {
				require.NoError(t, cluster.Load(stored))
			}
			given, err := rollout.Revise(in)
			require.NoError(t, err)
			read, err := rollout.ReadHistory(t.Context(), cluster, in)
			require.NoError(t, err)
			for _, got := range []rollout.History[settings]{given, read} {
				assert.Equal(t, tc.wantUpdated, got.Updated)
				assert.Equal(t, tc.wantSteps, describe(got.Steps))
				assert.Equal(t, tc.wantCollisions, got.CollisionCount)
				content, ok := got.Content(got.Updated)
				assert.True(t, ok)
				assert.Equal(t, "db:1", content.Image)
			}
		})
	}
}

func TestReviseNamesFitALabel(t *testing.T) {
	in := reviseInput()
	in.Owner = owner(strings.Repeat("x", 100))
	got, err := rollout.Revise(in)
	require.NoError(t, err)
	assert.Len(t, got.Updated, 63)

	_, err = rollout.Revise(rollout.ReviseInput[settings]{})
	assert.ErrorContains(t, err, "Owner")
}

func TestTrimKeepsWhatIsInUse(t *testing.T) {
	got, err := rollout.Revise(reviseInput(
		revision("a", 1, `{}`), revision("b", 2, `{}`), revision("c", 3, `{}`), revision("d", 4, `{}`), revision("e", 5, wantedData),
	))
	require.NoError(t, err)
	assert.Equal(t, "delete c delete b", describe(got.Prune(1, "a")))
}
