package override

import (
	"fmt"
	"strconv"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
)

// podSpecPath returns where the object's kind keeps its pod spec, or nil.
func (e *Editor) podSpecPath() tree.Pointer {
	if len(e.settings.podSpecs) > 0 {
		if path, ok := e.settings.podSpecs[e.object.GroupVersionKind().GroupKind()]; ok {
			return path
		}
	}
	if e.object.GetKind() == "CronJob" && !e.settings.CronJobs {
		return nil
	}
	// As in Karmada, a kind of any group is taken for Kubernetes' own of that name.
	for _, group := range []string{"apps", "batch", ""} {
		if path := workload.PodSpecPath(schema.GroupKind{Group: group, Kind: e.object.GetKind()}); path != nil {
			return path
		}
	}
	return nil
}

// EachContainer calls edit with each container of this name, or with all if name is
// empty. It finds them as the built-in overriders do, and warns if there is none.
func (e *Editor) EachContainer(name string, edit func(container map[string]any) error) error {
	_, err := e.editContainers(name, func(container map[string]any) (bool, error) { return false, edit(container) })
	return err
}

func (e *Editor) editContainers(name string, edit func(container map[string]any) (bool, error)) (changed bool, err error) {
	path := e.podSpecPath()
	if path == nil {
		e.Warn(ReasonNoContainers, "changes nothing: no containers are known for the kind %s", e.object.GetKind())
		return false, nil
	}
	// An object without a pod spec has no containers, which is no failure.
	node, _ := tree.Get(tree.JSON(), any(e.tree()), path)
	podSpec, _ := node.(map[string]any)
	lists := []string{"containers", "initContainers"}
	if !e.settings.InitContainers {
		lists = lists[:1]
	}
	found := false
	for _, key := range lists {
		containers, err := listAt(podSpec, key)
		if err != nil {
			return false, fmt.Errorf("%s: %w", path, err)
		}
		for i, item := range containers {
			container, isMap := item.(map[string]any)
			if !isMap {
				return false, fmt.Errorf("%s is not a map", path.Child(key, strconv.Itoa(i)))
			}
			e.work += visitWork
			if name != "" && nameOf(container) != name {
				continue
			}
			edited, err := edit(container)
			if err != nil {
				return false, fmt.Errorf("%s: %w", path.Child(key, strconv.Itoa(i)), err)
			}
			found, changed = true, changed || edited
		}
	}
	switch {
	case !found && name == "":
		e.Warn(ReasonNoContainers, "changes nothing: there are no containers under %s", path)
	case !found:
		e.Warn(ReasonUnknownContainer, "changes nothing: there is no container %q", name)
	}
	return changed, nil
}
