package transition_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/transition"
)

func ExampleEvaluate() {
	waiting := func(name, zone string) transition.Member {
		return transition.Member{Name: name, Labels: map[string]string{"zone": zone}, Available: true, Stage: transition.PreCheck}
	}
	one := intstr.FromInt32(1)
	evaluation, err := transition.Evaluate(transition.EvaluateInput{
		Members: []transition.Member{waiting("db-0", "east"), waiting("db-1", "east"), waiting("db-2", "west")},
		Rules:   []transition.Rule{{Name: "one-a-zone", Budget: &transition.Budget{MaxUnavailable: &one, PerLabel: "zone"}}},
	})
	if err != nil {
		log.Fatal(err)
	}
	for _, verdict := range evaluation.Decisions {
		fmt.Println(verdict.Name, verdict.Passed, verdict.Waiting)
	}
	// Output:
	// db-0 true []
	// db-1 false [rule one-a-zone: the availability budget of zone="east" is used up: 1 of 2 are unavailable, and the limit is 1]
	// db-2 true []
}
