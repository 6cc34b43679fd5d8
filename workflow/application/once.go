package application

import (
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// wholeObject is the apply-once path that stands for every field.
const wholeObject = "*"

// occasion is when an object that exists is written.
type occasion string

const (
	onUpdate    occasion = "onUpdate"
	onStateKeep occasion = "onStateKeep"
	always      occasion = "always"
)

type applyOnce struct {
	Enable bool `json:"enable"`
	Rules  []struct {
		Selector selector `json:"selector"`
		Strategy struct {
			Path   []string `json:"path"`
			Affect occasion `json:"affect"`
		} `json:"strategy"`
	} `json:"rules"`
}

func (a *applyOnce) check() error {
	for i, rule := range a.Rules {
		if affect := rule.Strategy.Affect; !slices.Contains([]occasion{"", onUpdate, onStateKeep, always}, affect) {
			return fmt.Errorf("rules[%d].strategy.affect must be %s, %s or %s, not %q", i, onUpdate, onStateKeep, always, affect)
		}
		if err := checkPaths(fmt.Sprintf("rules[%d].strategy.path", i), rule.Strategy.Path); err != nil {
			return err
		}
	}
	return nil
}

func checkPaths(field string, paths []string) error {
	for i, path := range paths {
		if _, err := tree.ParsePath(path); err != nil {
			return fmt.Errorf("%s[%d]: %w", field, i, err)
		}
	}
	return nil
}

// appliedOnce returns the paths of an object that are left alone on this occasion.
func appliedOnce(policies []policy, obj subject, now occasion) (paths []string) {
	for _, settings := range settingsOf[applyOnce](policies) {
		if settings.Enable && len(settings.Rules) == 0 && now == onStateKeep {
			return []string{wholeObject}
		}
		for _, rule := range settings.Rules {
			if settings.Enable && rule.Selector.matches(obj) && slices.Contains([]occasion{"", always, now}, rule.Strategy.Affect) {
				paths = append(paths, rule.Strategy.Path...)
			}
		}
	}
	return paths
}

// keepLiveValues makes a manifest agree with the live object at the paths. It changes the manifest.
func keepLiveValues(manifest, live *unstructured.Unstructured, paths []string) {
	for _, text := range paths {
		path, _ := tree.ParsePath(text) // The policy is valid.
		if value, err := path.Get(live.Object); err == nil && value != nil {
			if changed, err := path.With(manifest.Object, value); err == nil {
				manifest.Object = changed
			}
			continue
		}
		parent, _ := path[:len(path)-1].Get(manifest.Object)
		if fields, ok := parent.(map[string]any); ok {
			delete(fields, path[len(path)-1].Key)
		}
	}
}
