package transition_test

import (
	"fmt"
	"log"

	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/transition"
)

func ExampleGate() {
	quorum := intstr.FromInt32(2)
	rules := transition.EvaluateInput{Rules: []transition.Rule{{Name: "quorum", Budget: &transition.Budget{MinAvailable: &quorum}}}}
	update := rollout.SelectInput{Revision: "v2"}
	for _, name := range []string{"db-0", "db-1", "db-2"} {
		rules.Members = append(rules.Members, transition.Member{Name: name, Available: true})
		update.Members = append(update.Members, rollout.Member{Name: name, Revision: "v1", Ready: true})
	}

	admit, err := transition.Gate(rules, func(m rollout.Member) string { return m.Name })
	if err != nil {
		log.Fatal(err)
	}
	update.Gates = []rollout.Gate{{Name: "rules", Check: admit}}
	selection, err := rollout.Select(update)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(len(selection.Picked), "picked")
	fmt.Println(selection.Waiting[0].Message)
	// Output:
	// 1 picked
	// rule quorum: the availability budget is used up: 1 of 3 are unavailable, and the limit is 1
}
