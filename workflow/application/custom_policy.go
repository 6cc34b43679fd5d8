package application

import (
	"errors"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const policyActor = "a policy"

// applyPolicies applies the objects of the policies that have a definition: all, or none.
func (d *deployer) applyPolicies(repairs bool) (*obstacle, error) {
	from := origin{actor: policyActor, creator: oam.PolicyResourceCreator, repairs: repairs}
	var changes []change
	for _, policy := range d.release.customPolicies() {
		in, err := d.renderInput(oam.ApplicationComponent{}, placement{})
		if err != nil {
			return nil, err
		}
		result, err := d.renderer.RenderPolicy(render.PolicyInput{Policy: policy, Definitions: in.Definitions, Catalog: in.Catalog, Context: in.Context})
		if errors.Is(err, render.ErrUnsupported) {
			return obstruct(plan.ReasonUnsupported, plan.Ref{}, "%v", err), nil
		}
		if err != nil {
			return obstruct(ReasonPolicyFailed, plan.Ref{}, "%v", err), nil
		}
		d.out.passOn(result.Warnings)
		for _, obj := range result.Objects {
			c, err := d.applier.inspect(from, obj.Ref, obj.Manifest)
			if err != nil {
				return nil, err
			}
			if c.blocked != nil {
				d.applier.retryIfRejected()
				reason := ReasonPolicyFailed
				if severityOf(*c.blocked) == severityOutOfReach {
					reason = plan.ReasonOutOfReach
				}
				return obstruct(reason, c.ref, "policy %s: %s", policy.Name, c.blocked.Message), nil
			}
			if c.write != nil {
				// No step writes unless the policies' objects are there.
				c.write.Lane = ""
			}
			changes = append(changes, c)
		}
	}
	d.applier.apply(from, changes...)
	return nil, nil
}
