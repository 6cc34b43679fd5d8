package application

import (
	"cmp"
	"fmt"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// refreshHealth judges each service again, without running a step. It returns what
// ails the first that is not healthy.
func (p *pass) refreshHealth() (ailing string, err error) {
	for i := range p.status.Services {
		service := &p.status.Services[i]
		ailment, err := p.refreshService(service)
		if err != nil {
			return "", err
		}
		service.Message, ailing = brief.Message(service.Message), cmp.Or(ailing, ailment)
	}
	return ailing, nil
}

func (p *pass) refreshService(service *oam.ApplicationComponentStatus) (ailment string, err error) {
	unknown := func(why string) string {
		service.Healthy, service.WorkloadHealthy, service.Message = false, false, why
		return fmt.Sprintf("component %s: %s", service.Name, why)
	}
	applied, found := p.context.variants[serviceKey(*service)]
	if !found {
		if applied, found = p.usualVariant(*service); !found {
			return unknown("its record in " + p.context.ref.String() + " is gone; remove status.workflow to run again"), nil
		}
	}
	at := placement{cluster: member(service.Cluster), namespace: applied.Namespace, env: service.Env}
	if _, known, err := p.cluster(at.cluster); err != nil || !known {
		return unknown("cluster " + at.cluster + " is no longer known"), err
	}
	in, err := p.renderInput(applied.Component, at)
	if err != nil {
		return "", err
	}
	a, err := p.assess(in, func(obj render.Object) (*unstructured.Unstructured, error) { return p.cached(obj.Ref) })
	if err != nil {
		return "", err
	}
	if a.fault != "" {
		return unknown(a.fault), nil
	}
	if *service = p.serviceAt(a, at); !service.Healthy {
		return a.ailment(service.Name), nil
	}
	return "", nil
}
