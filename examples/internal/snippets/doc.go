// Package snippets has the compiler check those Go blocks of the manual that are no
// part of an Example. Each stands in a function, under the name of its page, whose
// parameters are the names that the page takes as given. Nothing here is run.
package snippets

import (
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/rollout/statefulset"
	"github.com/kubeplan/kubeplan/workflow"
)

// database stands for the reader's own kind.
type database struct {
	metav1.TypeMeta
	metav1.ObjectMeta
	Spec struct {
		Version, Approved string
		Paused            bool
		Approvals         []workflow.Approval
	}
	Status struct {
		ObservedGeneration int64
		Conditions         []metav1.Condition
		Rollout            statefulset.Status
		Upgrade            *workflow.Status
	}
}

func (db *database) DeepCopy() *database { return ptr.To(*db) }

func (db *database) DeepCopyObject() runtime.Object { return db.DeepCopy() }

// use stands for the code that follows a fragment.
func use(...any) {}
