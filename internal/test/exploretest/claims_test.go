package exploretest

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// No planner runs here: the stages and the garbage collector do what a faulty one would.
func TestTheClaimCheckCanFail(t *testing.T) {
	set := func(policy string) string {
		return fmt.Sprintf(`{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, metadata: {name: db, uid: db},
  spec: {selector: {matchLabels: {app: db}}, template: {metadata: {labels: {app: db}}, spec: {containers: [{name: db, image: db}]}},
    scaleStrategy: {persistentVolumeClaimRetentionPolicy: {%s}}}}`, policy)
	}
	const claim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data, labels: {collaset.kusionstack.io/instance-id: "0"},
  ownerReferences: [{apiVersion: apps.kusionstack.io/v1alpha1, kind: CollaSet, name: db, uid: db, controller: true}]}}`
	pod := func(name string) string {
		return `{apiVersion: v1, kind: Pod, metadata: {name: ` + name + `},
  spec: {containers: [{name: db, image: db}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}`
	}
	tests := map[string]struct {
		policy string
		then   []Stage
		want   string
	}{
		"a delete with no policy":           {then: []Stage{Delete(claim)}, want: "no policy says Delete"},
		"a delete under the other policy":   {policy: "whenDeleted: Delete", then: []Stage{Delete(claim)}, want: "no policy says Delete"},
		"a delete under whenScaled":         {policy: "whenScaled: Delete", then: []Stage{Delete(claim)}},
		"a delete from under a pod":         {policy: "whenScaled: Delete", then: []Stage{Apply(pod("a")), Delete(claim)}, want: "while a mounted it"},
		"garbage collection with no policy": {then: []Stage{Delete(set(""))}, want: "no policy says Delete"},
		"garbage collection when asked":     {policy: "whenDeleted: Delete", then: []Stage{Delete(set(""))}},
		"two pods on one claim":             {then: []Stage{Apply(pod("a"), pod("b"))}, want: "the live pods [a b]"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, err := plantest.Explore(t.Context(), withChecks(plantest.Scenario{
				Options: plantest.Options{Kinds: []plan.KindInfo{kusion.CollaSetKind.KindInfo}},
				Stages:  append([]Stage{Apply(set(tc.policy), claim)}, tc.then...),
			}), plantest.Schedules{Count: 1})
			if tc.want == "" {
				assert.NoError(t, err)
			} else {
				assert.ErrorContains(t, err, tc.want)
			}
		})
	}
}
