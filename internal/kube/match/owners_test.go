package match_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/kube/match"
)

func TestOwners(t *testing.T) {
	kind := schema.FromAPIVersionAndKind("example.com/v1", "Set")
	tests := map[string]struct {
		apiVersion, kind, name    string
		controller                bool
		wantControlled, wantNamed bool
	}{
		"the same kind and name": {"example.com/v1", "Set", "web", true, true, true},
		"another version":        {"example.com/v2", "Set", "web", true, true, true},
		"another group":          {"example.org/v1", "Set", "web", true, false, false},
		"another kind":           {"example.com/v1", "Job", "web", true, false, false},
		"another name":           {"example.com/v1", "Set", "db", true, true, false},
		"not the controller":     {"example.com/v1", "Set", "web", false, false, true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			owner := metav1.OwnerReference{APIVersion: tc.apiVersion, Kind: tc.kind, Name: tc.name, Controller: &tc.controller}
			assert.Equal(t, tc.wantControlled, match.ControlledBy(&metav1.ObjectMeta{OwnerReferences: []metav1.OwnerReference{owner}}, kind))
			assert.Equal(t, tc.wantNamed, match.NamesOwner(owner, kind, "web"))
		})
	}
}
