package cue

import (
	"fmt"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
)

// maxLength is the longest list or map that CUE is given. Its time grows with the square
// of a length, so the squares of all lengths in one run may add up to the square of this.
const maxLength = 5_000

func checkInputs(inputs map[string]any) error {
	meter := inputMeter{room: maxLength * maxLength}
	return meter.check(inputs)
}

type inputMeter struct {
	path tree.Path
	room int
}

func (m *inputMeter) check(value any) error {
	switch value := value.(type) {
	case nil, bool, string, int64, float64:
		return nil
	case []any:
		err := m.take(len(value))
		for i := 0; err == nil && i < len(value); i++ {
			err = m.checkAt(tree.Segment{Index: i, IsIndex: true}, value[i])
		}
		return err
	case map[string]any:
		err, keys := m.take(len(value)), slices.Sorted(maps.Keys(value))
		for i := 0; err == nil && i < len(keys); i++ {
			err = m.checkAt(tree.Segment{Key: keys[i]}, value[keys[i]])
		}
		return err
	default:
		var decoded any
		data, err := json.Marshal(value)
		if err == nil {
			err = json.Unmarshal(data, &decoded)
		}
		if err != nil {
			return fmt.Errorf("%s: %w", m.path, err)
		}
		return m.check(decoded)
	}
}

func (m *inputMeter) checkAt(at tree.Segment, value any) error {
	m.path = append(m.path, at)
	err := m.check(value)
	m.path = m.path[:len(m.path)-1]
	return err
}

func (m *inputMeter) take(length int) error {
	if len(m.path) > syntax.MaxDepth {
		return fmt.Errorf("%s: nests more than %d levels deep", m.path[:2], syntax.MaxDepth)
	}
	m.room -= length * length
	if m.room < 0 {
		return fmt.Errorf("%s: has %d items, which is too many: CUE is given one list or map of about %d, or several shorter ones", m.path, length, maxLength)
	}
	return nil
}
