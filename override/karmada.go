package override

import (
	"encoding/json"

	"k8s.io/apimachinery/pkg/runtime"

	"github.com/kubeplan/kubeplan/override/internal/embedded"
	karmada "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// The annotations of [Overridden.Record], which go on a Work. Each value is a JSON array
// with the policy's name and the overriders of every rule that matched, sorted by name.
const (
	// AppliedClusterOverridesAnnotation lists the rules of ClusterOverridePolicies.
	AppliedClusterOverridesAnnotation = "policy.karmada.io/applied-cluster-overrides"
	// AppliedOverridesAnnotation lists the rules of OverridePolicies.
	AppliedOverridesAnnotation = "policy.karmada.io/applied-overrides"
)

// fromKarmada returns the rule that makes the edits in Karmada's order.
func fromKarmada(name string, overriders karmada.Overriders) Rule {
	var list []Overrider
	for _, o := range overriders.ImageOverrider {
		image := Image{Component: Component(o.Component), Operator: Operator(o.Operator), Value: o.Value}
		if o.Predicate != nil {
			image.Path = o.Predicate.Path
		}
		list = append(list, image)
	}
	for _, o := range overriders.CommandOverrider {
		list = append(list, Command{ContainerName: o.ContainerName, Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.ArgsOverrider {
		list = append(list, Args{ContainerName: o.ContainerName, Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.LabelsOverrider {
		list = append(list, Labels{Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.AnnotationsOverrider {
		list = append(list, Annotations{Operator: Operator(o.Operator), Value: o.Value})
	}
	for _, o := range overriders.FieldOverrider {
		edit := Field{FieldPath: o.FieldPath}
		for _, op := range o.JSON {
			edit.JSON = append(edit.JSON, FieldOperation{SubPath: op.SubPath, Operator: Operator(op.Operator), Value: valueOf(op.Value)})
		}
		for _, op := range o.YAML {
			edit.YAML = append(edit.YAML, FieldOperation{SubPath: op.SubPath, Operator: Operator(op.Operator), Value: valueOf(op.Value)})
		}
		list = append(list, edit)
	}
	for _, o := range overriders.Plaintext {
		list = append(list, Plaintext{Path: o.Path, Operator: Operator(o.Operator), Value: valueOf(o.Value)})
	}
	return Rule{Name: name, Overriders: list}
}

func valueOf(value runtime.RawExtension) any {
	if value.Raw == nil && value.Object == nil {
		return nil
	}
	return value
}

// recordOf returns a rule's item in an annotation. It is stored in clusters, and
// its field order is that of the Go types.
func recordOf(policyName string, given karmada.Overriders) (string, error) {
	overriders := given.DeepCopy()
	var values []*runtime.RawExtension
	for i := range overriders.Plaintext {
		values = append(values, &overriders.Plaintext[i].Value)
	}
	for _, o := range overriders.FieldOverrider {
		for i := range o.JSON {
			values = append(values, &o.JSON[i].Value)
		}
		for i := range o.YAML {
			values = append(values, &o.YAML[i].Value)
		}
	}
	for _, value := range values {
		if valueOf(*value) == nil {
			continue
		}
		sorted, err := embedded.Canonical(*value)
		if err != nil {
			return "", err
		}
		*value = runtime.RawExtension{Raw: sorted}
	}
	data, err := json.Marshal(recordItem{policyName, recordedOverriders{
		overriders.Plaintext, overriders.ImageOverrider, overriders.CommandOverrider, overriders.ArgsOverrider,
		recordedMaps(overriders.LabelsOverrider), recordedMaps(overriders.AnnotationsOverrider), overriders.FieldOverrider,
	}})
	return string(data), err
}

type recordItem struct {
	PolicyName string             `json:"policyName"`
	Overriders recordedOverriders `json:"overriders"`
}

type recordedOverriders struct {
	Plaintext   []karmada.PlaintextOverrider   `json:"plaintext,omitempty"`
	Image       []karmada.ImageOverrider       `json:"imageOverrider,omitempty"`
	Command     []karmada.CommandArgsOverrider `json:"commandOverrider,omitempty"`
	Args        []karmada.CommandArgsOverrider `json:"argsOverrider,omitempty"`
	Labels      []recordedMap                  `json:"labelsOverrider,omitempty"`
	Annotations []recordedMap                  `json:"annotationsOverrider,omitempty"`
	Field       []karmada.FieldOverrider       `json:"fieldOverrider,omitempty"`
}

// recordedMap leaves out an unset value, which the API type writes as null.
type recordedMap struct {
	Operator karmada.OverriderOperator `json:"operator"`
	Value    map[string]string         `json:"value,omitempty"`
}

func recordedMaps(overriders []karmada.LabelAnnotationOverrider) (recorded []recordedMap) {
	for _, o := range overriders {
		recorded = append(recorded, recordedMap(o))
	}
	return recorded
}
