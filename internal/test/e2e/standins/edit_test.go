package standins_test

import (
	"context"
	"encoding/json"
	"fmt"
	"strings"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/strategicpatch"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
)

// edit is one write of a user.
type edit struct {
	verb plan.Verb
	kind plan.KindInfo
	name string
	// text is the YAML of a new object, or of a strategic merge patch.
	text        string
	subresource string
	propagation metav1.DeletionPropagation
	// typed sends Go types and so a strategic patch, and not trees and a JSON merge patch.
	typed bool
}

func (e edit) String() string {
	return strings.Join(strings.Fields(fmt.Sprint(e.verb, " ", e.kind.GVK.Kind, "/", e.name, " ", e.subresource, e.propagation, " ", e.text)), " ")
}

type cluster interface {
	plan.Reader
	plan.Writer
}

// make reads the object and writes it, as a planner would.
func (e edit) make(ctx context.Context, c cluster, namespace string) (plan.Result, error) {
	kind := plan.Unstructured(e.kind.GVK)
	live, found, err := kind.GetFresh(ctx, c, namespace, e.name)
	if err != nil {
		return plan.Result{}, err
	}
	step := plan.Step{Verb: e.verb, Ref: kind.Ref(namespace, e.name), Subresource: e.subresource, Propagation: e.propagation}
	// An edit may happen to change nothing.
	step.Fence = true
	if e.verb == plan.Create {
		live = &unstructured.Unstructured{}
		live.SetGroupVersionKind(e.kind.GVK)
		live.SetNamespace(namespace)
		live.SetName(e.name)
	} else if !found {
		return plan.Result{}, fmt.Errorf("there is no %s", step.Ref)
	} else if step.Before, err = e.patched(live, "{}"); err != nil {
		return plan.Result{}, err
	}
	if e.text != "" {
		if step.After, err = e.patched(live, e.text); err != nil {
			return plan.Result{}, err
		}
	}
	return c.Write(ctx, step), nil
}

func (e edit) patched(obj *unstructured.Unstructured, text string) (plan.Object, error) {
	patch, err := yaml.YAMLToJSON([]byte(text))
	if err != nil {
		return nil, err
	}
	data, err := json.Marshal(obj)
	if err != nil {
		return nil, err
	}
	if data, err = strategicpatch.StrategicMergePatch(data, patch, e.kind.New()); err != nil {
		return nil, err
	}
	var result plan.Object = &unstructured.Unstructured{}
	if e.typed {
		result = e.kind.New()
	}
	return result, json.Unmarshal(data, result)
}
