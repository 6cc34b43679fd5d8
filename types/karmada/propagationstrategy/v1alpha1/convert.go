package v1alpha1

import (
	"encoding/json"

	policyv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/policy/v1alpha1"
)

// Upgrade returns the placement of policy.karmada.io that means the same. It shares
// memory with p.
func (p *Placement) Upgrade() policyv1alpha1.Placement {
	upgraded := policyv1alpha1.Placement{ClusterAffinity: p.ClusterAffinity, ClusterTolerations: p.ClusterTolerations}
	for _, c := range p.SpreadConstraints {
		upgraded.SpreadConstraints = append(upgraded.SpreadConstraints, policyv1alpha1.SpreadConstraint{
			SpreadByField: policyv1alpha1.SpreadFieldValue(c.SpreadByField), SpreadByLabel: c.SpreadByLabel,
			MinGroups: c.Minimum, MaxGroups: c.Maximum,
		})
	}
	return upgraded
}

// UnmarshalJSON reads keys in any case, because Karmada v0.2.0 wrote "Status".
func (s *ManifestStatus) UnmarshalJSON(data []byte) error {
	type plain ManifestStatus
	return json.Unmarshal(data, (*plain)(s))
}
