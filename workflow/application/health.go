package application

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// refreshHealth judges each service again, without running a step. It says why
// the first that is not healthy is not.
func (d *deployer) refreshHealth() (unhealthy string, err error) {
	for i := range d.out.status.Services {
		service := &d.out.status.Services[i]
		why, err := d.refreshService(service)
		if err != nil {
			return "", err
		}
		service.Message, unhealthy = brief.Message(service.Message), cmp.Or(unhealthy, why)
	}
	return unhealthy, nil
}

func (d *deployer) refreshService(service *oam.ApplicationComponentStatus) (why string, err error) {
	unknown := func(message string) string {
		service.Healthy, service.WorkloadHealthy, service.Message = false, false, message
		return fmt.Sprintf("component %s: %s", service.Name, message)
	}
	applied, found := d.context.variants[serviceKey(*service)]
	if !found {
		applied, found = d.usualVariant(*service)
	}
	if !found {
		return unknown("its record in " + d.context.ref.String() + " is gone; remove status.workflow to run again"), nil
	}
	at := placement{cluster: member(service.Cluster), namespace: applied.Namespace, env: service.Env}
	if _, known, err := d.view.cluster(at.cluster); err != nil || !known {
		return unknown("cluster " + at.cluster + " is no longer known"), err
	}
	for _, replica := range replicasOf(applied.Component, applied.ReplicaKeys) {
		a, err := d.observe(replica, at, applied.Referred)
		if err != nil {
			return "", err
		}
		if a.blocked != nil {
			return unknown(a.blocked.Message), nil
		}
		*service = d.serviceAt(a, at)
		if !service.Healthy {
			return a.whyUnhealthy(service.Name), nil
		}
	}
	return "", nil
}

// observe assesses a component that has been applied, and writes nothing.
func (d *deployer) observe(component oam.ApplicationComponent, at placement, referred []oam.ClusterObjectReference) (a assessment, err error) {
	in, err := d.renderInput(component, at)
	if err != nil {
		return a, err
	}
	refs := make([]plan.Ref, len(referred))
	for i, reference := range referred {
		refs[i] = refOf(reference)
		if a.blocked, err = d.view.requireCluster(reference.Cluster); err != nil || a.blocked != nil {
			return a, err
		}
	}
	if in.Referred, a.blocked, err = d.readReferred(refs); err != nil || a.blocked != nil {
		return a, err
	}
	return d.assess(in, func(obj render.Object) (*unstructured.Unstructured, bool, error) {
		t := d.applier.trackers
		live, err := t.read(d.view, obj.Ref)
		if live == nil && workload.RunsOnce(obj.Ref.GVK.GroupKind()) {
			return standIn(obj.Manifest, t.runs.Of(obj.Ref)), true, err
		}
		return live, false, err
	})
}
