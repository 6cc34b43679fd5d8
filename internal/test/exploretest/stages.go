package exploretest

import (
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// Stage is one change of a scenario.
type Stage = func(*plantest.Cluster) error

// Apply returns the stage that creates or patches these objects, each written in YAML.
func Apply(manifests ...string) Stage { return stageOf(manifests, (*plantest.Cluster).Apply) }

// Delete returns the stage that deletes them.
func Delete(manifests ...string) Stage { return stageOf(manifests, (*plantest.Cluster).Delete) }

func stageOf(manifests []string, do func(*plantest.Cluster, ...plan.Object) error) Stage {
	objects := make([]plan.Object, len(manifests))
	for i, text := range manifests {
		objects[i] = &unstructured.Unstructured{}
		if err := yaml.Unmarshal([]byte(text), objects[i]); err != nil {
			return func(*plantest.Cluster) error { return fmt.Errorf("manifest %d: %w", i, err) }
		}
	}
	return func(c *plantest.Cluster) error { return do(c, objects...) }
}

// Metadata is a State: each object's name, finalizers, and the keys of its labels
// and annotations. It suits scenarios in which no name depends on timing.
func Metadata(c *plantest.Cluster) string {
	var lines []string
	for _, obj := range c.Objects("") {
		keys := slices.Clone(obj.GetFinalizers())
		for _, entries := range []map[string]string{obj.GetLabels(), obj.GetAnnotations()} {
			for key := range entries {
				keys = append(keys, key)
			}
		}
		slices.Sort(keys)
		lines = append(lines, fmt.Sprint(obj.GetObjectKind().GroupVersionKind().Kind, " ", obj.GetName(), " ", keys))
	}
	return strings.Join(lines, "\n")
}
