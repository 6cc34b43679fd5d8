package edge

import (
	"encoding/json"
	"fmt"

	"github.com/kubeplan/kubeplan/plan"
)

// maxObjectSize is etcd's 1.5 MiB, less room for what the server adds.
const maxObjectSize = 1536<<10 - 64<<10

// addStatus adds a status write, or holds it if the object would no longer fit in etcd.
func addStatus(p *plan.Plan, step plan.Step) error {
	data, err := json.Marshal(step.After)
	if err != nil {
		return fmt.Errorf("encode %s: %w", step.Ref, err)
	}
	if len(data) > maxObjectSize {
		p.Wait(step.Ref, plan.ReasonTooLarge, "with its status it would take %d KiB, and the limit is %d; split it in two", len(data)>>10, maxObjectSize>>10)
	} else {
		p.Add(step)
	}
	return nil
}
