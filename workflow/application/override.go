package application

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

type override struct {
	Components []componentPatch `json:"components"`
	// Selector keeps all components if it is nil, and none if it is empty.
	Selector []string `json:"selector"`
}

type componentPatch struct {
	Name             string         `json:"name"`
	Type             string         `json:"type"`
	ExternalRevision string         `json:"externalRevision"`
	Properties       map[string]any `json:"properties"`
	Traits           []traitPatch   `json:"traits"`
}

type traitPatch struct {
	Type       string         `json:"type"`
	Properties map[string]any `json:"properties"`
	Disable    bool           `json:"disable"`
}

func (o *override) check() error {
	for i, patch := range o.Components {
		for j, trait := range patch.Traits {
			if trait.Type == "" {
				return fmt.Errorf("components[%d].traits[%d] needs a type", i, j)
			}
		}
	}
	return nil
}

// apply returns the changed components. dropped says which names an earlier
// selector took out: a patch for one of those is no new component.
func (o *override) apply(components []oam.ApplicationComponent, dropped func(name string) bool) ([]oam.ApplicationComponent, error) {
	components = slices.Clone(components)
	for _, patch := range o.Components {
		matched := false
		for i, component := range components {
			if !patch.picks(component) {
				continue
			}
			var err error
			components[i], err = patch.applyTo(component)
			if err != nil {
				return nil, fmt.Errorf("component %s: %w", component.Name, err)
			}
			matched = true
		}
		if matched || !patch.namesOne() || patch.Type == "" && dropped(patch.Name) {
			continue
		}
		if patch.Type == "" {
			return nil, fmt.Errorf("there is no component %q; correct the name, or give a type to add it", patch.Name)
		}
		added, err := patch.applyTo(oam.ApplicationComponent{Name: patch.Name})
		if err != nil {
			return nil, fmt.Errorf("component %s: %w", patch.Name, err)
		}
		components = append(components, added)
	}
	if o.Selector != nil {
		components = slices.DeleteFunc(components, func(c oam.ApplicationComponent) bool { return !slices.Contains(o.Selector, c.Name) })
	}
	return components, nil
}

func (patch componentPatch) namesOne() bool {
	return patch.Name != "" && !strings.Contains(patch.Name, "*")
}

func (patch componentPatch) picks(component oam.ApplicationComponent) bool {
	if patch.Name == "" {
		return patch.Type == "" || patch.Type == component.Type
	}
	return matchesWildcard(patch.Name, component.Name)
}

// matchesWildcard matches the whole name. Only "*" has a meaning in the pattern.
func matchesWildcard(pattern, name string) bool {
	parts := strings.Split(pattern, "*")
	rest, ok := strings.CutPrefix(name, parts[0])
	if !ok || len(parts) == 1 {
		return pattern == name
	}
	for _, part := range parts[1 : len(parts)-1] {
		_, rest, ok = strings.Cut(rest, part)
		if !ok {
			return false
		}
	}
	return strings.HasSuffix(rest, parts[len(parts)-1])
}

func (patch componentPatch) applyTo(component oam.ApplicationComponent) (_ oam.ApplicationComponent, err error) {
	if patch.Type != "" && patch.Type != component.Type {
		// Its place among the other components stays, since validation and the steps' edges rest on it.
		component = oam.ApplicationComponent{Name: component.Name, Type: patch.Type, DependsOn: component.DependsOn, Inputs: component.Inputs, Outputs: component.Outputs}
	}
	component.ExternalRevision = cmp.Or(patch.ExternalRevision, component.ExternalRevision)
	component.Properties, err = mergeProperties(component.Properties, patch.Properties)
	if err != nil {
		return component, err
	}
	component.Traits = slices.Clone(component.Traits)
	for _, trait := range patch.Traits {
		component.Traits, err = trait.applyTo(component.Traits)
		if err != nil {
			return component, fmt.Errorf("trait %s: %w", trait.Type, err)
		}
	}
	return component, nil
}

// applyTo changes traits in place.
func (patch traitPatch) applyTo(traits []oam.ApplicationTrait) (_ []oam.ApplicationTrait, err error) {
	ofType := func(trait oam.ApplicationTrait) bool { return trait.Type == patch.Type }
	if patch.Disable {
		return slices.DeleteFunc(traits, ofType), nil
	}
	if !slices.ContainsFunc(traits, ofType) {
		traits = append(traits, oam.ApplicationTrait{Type: patch.Type})
	}
	for i, trait := range traits {
		if ofType(trait) {
			traits[i].Properties, err = mergeProperties(trait.Properties, patch.Properties)
			if err != nil {
				return nil, err
			}
		}
	}
	return traits, nil
}

func mergeProperties(base *runtime.RawExtension, patch map[string]any) (*runtime.RawExtension, error) {
	if len(patch) == 0 {
		return base, nil
	}
	tree, err := treeOf(base)
	if err != nil {
		return nil, fmt.Errorf("properties %w", err)
	}
	return rawOf(mergeMaps(tree, patch))
}

func mergeMaps(base, patch map[string]any) map[string]any {
	merged := make(map[string]any, len(base)+len(patch))
	maps.Copy(merged, base)
	for key, value := range patch {
		if inner, isMap := value.(map[string]any); isMap {
			was, _ := merged[key].(map[string]any)
			value = mergeMaps(was, inner)
		}
		merged[key] = value
	}
	return merged
}
