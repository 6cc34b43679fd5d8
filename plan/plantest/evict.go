package plantest

import "github.com/kubeplan/kubeplan/plan"

// evict answers as the Eviction API does for a pod that no budget covers.
func (c *Cluster) evict(e *entry, step plan.Step) error {
	if uid := step.Before.GetUID(); uid != "" && uid != e.obj.GetUID() {
		return c.conflict(e.ref)
	}
	return c.remove(e, step.GracePeriodSeconds, step.Propagation)
}
