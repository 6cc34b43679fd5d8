package schedule_test

import (
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeplan/kubeplan/schedule"
)

func pods(count string) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourcePods: resource.MustParse(count)}
}

func ExamplePlace() {
	placement, err := schedule.Place(schedule.PlaceInput{
		Targets: []schedule.Target{
			{Name: "paris", Region: "eu", Free: pods("60")},
			{Name: "milan", Region: "eu", Free: pods("40")},
			{Name: "ohio", Region: "us", Free: pods("20")},
		},
		Workload: schedule.Workload{
			Replicas: 8,
			Mode:     schedule.DynamicWeights,
			Spread:   []schedule.Spread{{Field: schedule.FieldRegion, Min: 2}, {Field: schedule.FieldTarget, Max: 2}},
		},
	})
	fmt.Println(placement.Shares, err)
	// Output: [{ohio 2} {paris 6}] <nil>
}

func ExampleDivide() {
	fmt.Println(schedule.Divide(schedule.DivideInput{
		Replicas: 7,
		Weights:  []schedule.Weight{{Name: "a", Weight: 5}, {Name: "b", Weight: 3}, {Name: "c", Weight: 1}},
	}))
	// Output: [{a 4} {b 2} {c 1}] <nil>
}

func ExampleFleet_Explain() {
	fleet, _ := schedule.NewFleet([]schedule.Target{
		{Name: "paris", Region: "eu", Free: pods("6")},
		{Name: "ohio", Region: "us", Free: pods("4")},
		{Name: "lab", Free: pods("50")},
	})
	explanation, _ := fleet.Explain(schedule.Workload{
		Replicas: 8,
		Mode:     schedule.DynamicWeights,
		Spread:   []schedule.Spread{{Field: schedule.FieldRegion, Max: 1}},
	})
	for _, verdict := range explanation.Targets {
		if verdict.Failed != "" {
			fmt.Printf("%s: %s\n", verdict.Name, verdict.Message)
		} else {
			fmt.Printf("%s: rank %d, room %d\n", verdict.Name, verdict.Rank, verdict.Room)
		}
	}
	for _, relaxation := range explanation.Relax {
		fmt.Println(relaxation.Message)
	}
	// Output:
	// paris: rank 1, room 6
	// ohio: rank 2, room 4
	// lab: it has no region
	// raise the maximum of the spread by region from 1 to 2
	// lower the replicas from 8 to 6
}

func ExampleBatch() {
	fleet, _ := schedule.NewFleet([]schedule.Target{{Name: "large", Free: pods("6")}, {Name: "small", Free: pods("5")}})
	batch := fleet.NewBatch()
	for range 2 {
		placement, _ := batch.Place(schedule.Workload{Replicas: 4, Mode: schedule.Aggregated})
		fmt.Println(placement.Shares)
	}
	// Output:
	// [{large 4}]
	// [{small 4}]
}

func ExampleRetire() {
	for _, healthy := range []bool{false, true} {
		retirement, _ := schedule.Retire(schedule.RetireInput{
			Current: []schedule.Copy{{Name: "zone-b", Healthy: healthy}},
			Old:     []schedule.OldCopy{{Name: "zone-a"}},
		})
		for _, kept := range retirement.Keep {
			fmt.Println("keep", kept.Name, "while", kept.Message)
		}
		for _, name := range retirement.Remove {
			fmt.Println("remove", name)
		}
	}
	// Output:
	// keep zone-a while the workload is not healthy in zone-b
	// remove zone-a
}
