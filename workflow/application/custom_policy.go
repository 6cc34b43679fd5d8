package application

import (
	"time"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	policyActor = "a policy"
	// rejectedDelay is the pause before a write that the server refused is tried
	// again, where no step's retries see to that.
	rejectedDelay = time.Minute
)

// applyPolicies applies the objects of the policies that have a definition: all, or none.
func (p *pass) applyPolicies(repairs bool) (*obstacle, error) {
	from := origin{actor: policyActor, creator: oam.PolicyResourceCreator, repairs: repairs}
	var changes []change
	for _, policy := range p.release.customPolicies() {
		in, err := p.renderInput(oam.ApplicationComponent{}, placement{})
		if err != nil {
			return nil, err
		}
		result, err := p.renderer().RenderPolicy(render.PolicyInput{Policy: policy, Definitions: in.Definitions, Catalog: in.Catalog, Context: in.Context})
		if err != nil {
			return obstruct(ReasonPolicyFailed, plan.Ref{}, "%v", err), nil
		}
		p.passOn(result.Warnings)
		for _, obj := range result.Objects {
			c, err := p.inspect(from, obj.Ref, obj.Manifest)
			if err != nil {
				return nil, err
			}
			if c.hindrance != nil {
				p.retryIfRejected()
				return obstruct(ReasonPolicyFailed, c.ref, "policy %s: %s", policy.Name, c.hindrance.Message), nil
			}
			if c.write != nil {
				// No step writes unless the policies' objects are there.
				c.write.Lane = ""
			}
			changes = append(changes, c)
		}
	}
	p.apply(from, changes...)
	return nil, nil
}

func (p *pass) retryIfRejected() {
	if len(p.rejected) > 0 {
		p.report.WakeBy(p.request.Now.Add(rejectedDelay))
	}
}
