package hub

import (
	"bytes"
	"encoding/json"
	"fmt"
	"maps"
	"reflect"

	apivalidation "k8s.io/apimachinery/pkg/api/validation"
	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/plan"
)

// maxObjectSize leaves room below etcd's 1.5 MiB for what the server adds.
const maxObjectSize = 1536<<10 - 64<<10

// jsonOf encodes a struct of strings and integers, which cannot fail.
func jsonOf(value any) string {
	data, _ := json.Marshal(value)
	return string(data)
}

// sameJSON reports whether two documents say the same. A null entry counts as
// absent, because a merge patch drops it on the way to the server.
func sameJSON(a, b []byte) bool {
	if bytes.Equal(a, b) {
		return true
	}
	var first, second any
	return utiljson.Unmarshal(a, &first) == nil && utiljson.Unmarshal(b, &second) == nil &&
		reflect.DeepEqual(dropNulls(first), dropNulls(second))
}

func dropNulls(node any) any {
	switch node := node.(type) {
	case map[string]any:
		maps.DeleteFunc(node, func(_ string, value any) bool { return dropNulls(value) == nil })
	case []any:
		for _, item := range node {
			dropNulls(item)
		}
	}
	return node
}

// addIfItFits adds a write to the plan, or else a wait if the server could not
// store its result. It reports whether it fits.
func addIfItFits(p *plan.Plan, step plan.Step) bool {
	count := len(p.Steps)
	if p.Add(step); len(p.Steps) == count {
		return true
	}
	data, err := json.Marshal(step.After)
	if err == nil {
		err = apivalidation.ValidateAnnotationsSize(step.After.GetAnnotations())
	}
	if err == nil && len(data) > maxObjectSize {
		err = fmt.Errorf("it would take %d KiB, and the limit is %d KiB", len(data)>>10, maxObjectSize>>10)
	}
	if err != nil {
		p.Steps = p.Steps[:count]
		p.Wait(step.Ref, plan.ReasonTooLarge, "the %s step is not made: %v", step.Verb, err)
	}
	return err == nil
}
