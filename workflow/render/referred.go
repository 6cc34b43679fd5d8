package render

import (
	"errors"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/workload"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// IsRefObjects reports whether a component of this type is made of [RenderInput.Referred].
// If it has a definition, that only judges its health.
func IsRefObjects(componentType string) bool {
	return unpinned(componentType) == oam.ComponentRefObjects
}

func (g *rendering) renderReferred() error {
	if len(g.Referred) == 0 {
		return errors.New("properties.objects: no object was found")
	}
	g.workload = valueOf(g.Referred[0].Object)
	for i, obj := range g.Referred[1:] {
		g.others = append(g.others, extraObject{key: fmt.Sprintf("objects-%d", i+1), value: valueOf(obj.Object)})
	}
	return nil
}

func judgeWorkload(obj *unstructured.Unstructured) (why, message string) {
	if healthy, fault := workload.Health(obj); !healthy {
		why = "is not healthy: " + fault
	}
	return why, ""
}
