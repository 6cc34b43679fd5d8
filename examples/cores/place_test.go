package cores_test

import (
	"fmt"
	"log"

	"github.com/kubeplan/kubeplan/schedule"
)

// A target can be a zone as well as a cluster. Decide once and store the answer, since a
// member's volume cannot follow it to another zone.
func Example_spreadOverZones() {
	store := orders()
	in := schedule.PlaceInput{Workload: schedule.Workload{Replicas: store.Spec.Members, Mode: schedule.StaticWeights, TieBreaker: store.Name}}
	for _, zone := range store.Spec.Zones {
		in.Targets = append(in.Targets, schedule.Target{Name: zone})
	}
	placement, err := schedule.Place(in)
	if err != nil {
		log.Fatal(err)
	}
	for _, share := range placement.Shares {
		for range share.Replicas {
			store.Status.Zones = append(store.Status.Zones, share.Name)
		}
	}
	fmt.Println(store.Status.Zones)
	// Output: [a a b b c]
}
