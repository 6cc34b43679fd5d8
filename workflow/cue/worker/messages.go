package worker

import (
	"encoding/json"
	"fmt"
	"math"
	"reflect"

	"github.com/fxamacker/cbor/v2"

	"github.com/kubeplan/kubeplan/workflow/cue/internal/syntax"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// Messages are CBOR. Unlike JSON it tells 1.0 from 1, as CUE does.
var (
	// Sorted keys give one request one hash. The options are constants, so there is no error.
	encoding, _ = cbor.EncOptions{Sort: cbor.SortBytewiseLexical}.EncMode()
	decoding, _ = cbor.DecOptions{
		DefaultMapType:        reflect.TypeFor[map[string]any](),
		DefaultByteStringType: reflect.TypeFor[json.RawMessage](),
		IntDec:                cbor.IntDecConvertSignedOrFail,
		UTF8:                  cbor.UTF8DecodeInvalid,
		// Each level of a render.Value is a struct and a map.
		MaxNestedLevels:  4 * syntax.MaxDepth,
		MaxArrayElements: math.MaxInt32,
		MaxMapPairs:      math.MaxInt32,
	}.DecMode()
)

// greeting is a worker's first message. What comes before it, other init functions printed.
const greeting = "kubeplan CUE worker is ready\n"

type method int

const (
	parseTemplate method = iota
	evaluateTemplate
	evaluateField
	evaluate
	readVariables
	checkStep
	evaluateStep
)

type request struct {
	Method        method
	Source, Field string
	Inputs        map[string]any
	Results       []render.OperationResult
}

type response struct {
	Reads      *syntax.Reads
	Evaluation render.Evaluation
	Step       render.StepEvaluation
	Unserved   []render.Unserved
	Value      any
	// Error is a fault of the source or its input.
	Error string
	// Full asks the parent to end the worker, which has too little memory left for the next evaluation.
	Full bool
}

func (r request) encode(inputs map[string]any) ([]byte, error) {
	copied, err := portable(inputs, 0)
	if err != nil {
		return nil, err
	}
	r.Inputs = copied.(map[string]any)
	return encoding.Marshal(r)
}

// portable copies a tree, with JSON text in place of each value of another Go type.
// The text keeps a struct's fields in their order, which a template can see.
func portable(node any, depth int) (any, error) {
	if depth > 2*syntax.MaxDepth {
		return nil, fmt.Errorf("an input nests more than %d levels deep", syntax.MaxDepth)
	}
	switch node := node.(type) {
	case nil, bool, string, int64, float64:
		return node, nil
	case map[string]any:
		fields := make(map[string]any, len(node))
		for key, value := range node {
			copied, err := portable(value, depth+1)
			if err != nil {
				return nil, err
			}
			fields[key] = copied
		}
		return fields, nil
	case []any:
		items := make([]any, len(node))
		for i, item := range node {
			copied, err := portable(item, depth+1)
			if err != nil {
				return nil, err
			}
			items[i] = copied
		}
		return items, nil
	}
	return json.Marshal(node)
}
