package architecture_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// A layer imports only itself and those before it. docs/contributing.md draws them.
type layer int

const (
	noLayer layer = iota
	baseLayer
	ruleLayer
	planLayer
	typeLayer
	sharedLayer
	coreLayer
	bridgeLayer
	plannerLayer
	exampleLayer
	testLayer
)

// internalLayers has every folder that internal may have.
var internalLayers = map[string]layer{
	"base": baseLayer, "kube": ruleLayer, "apirules": ruleLayer, "planner": sharedLayer,
	"bridge": bridgeLayer, "test": testLayer, "tools": testLayer,
}

// layerOf returns the layer of a package, given its path within the module.
func layerOf(path string) layer {
	first, rest, _ := strings.Cut(path, "/")
	switch {
	case first == "internal":
		return internalLayers[top(rest)]
	case path == "plan":
		return planLayer
	case first == "types":
		return typeLayer
	case first == "plan":
		return sharedLayer
	case slices.Contains(engines, path), isEngine(path) && top(rest) == "internal":
		return coreLayer
	case isEngine(path):
		return plannerLayer
	case first == "examples":
		return exampleLayer
	default:
		return noLayer
	}
}

// layerFault says why one of the module's packages may not import another of them.
func layerFault(from, to string) string {
	switch {
	case layerOf(from) == testLayer:
		return ""
	case layerOf(to) > layerOf(from):
		return "imports point down"
	case layerOf(from) == coreLayer && isEngine(to) && top(to) != top(from):
		return "a core imports no other engine"
	case layerOf(from) == exampleLayer && top(to) == "internal":
		return "an example imports only what a user can"
	case strings.HasPrefix(to, "plan/") && top(from) != "plan" && top(from) != "examples":
		return "engines know nothing of what runs them"
	default:
		return ""
	}
}

func TestLayers(t *testing.T) {
	for path, p := range packages(t) {
		if p.ImportPath+"/" != module {
			assert.NotEqual(t, noLayer, layerOf(path), "%s is in no layer", path)
		}
		for _, imported := range p.Imports {
			if to, ours := strings.CutPrefix(imported, module); ours {
				assert.Empty(t, layerFault(path, to), "%s imports %s", path, to)
			}
		}
	}
}

func TestLayerRulesCanFail(t *testing.T) {
	for from, to := range map[string]string{
		"internal/base/tree":       "internal/kube/pods",
		"internal/kube/workload":   "plan",
		"plan":                     "types/kube",
		"types/oam/v1beta1":        "internal/planner/status",
		"internal/planner/apply":   "override",
		"plan/driver":              "rollout",
		"rollout":                  "lifecycle",
		"decoration":               "internal/bridge/decorate",
		"nodeops":                  "nodeops/operation",
		"internal/bridge/decorate": "rollout/collaset",
		"rollout/collaset":         "plan/plantest",
		"schedule/hub":             "internal/test/apitest",
		"workflow/application":     "examples/internal/engines",
		"examples/whatif":          "internal/base/brief",
	} {
		assert.NotEmpty(t, layerFault(from, to), "%s importing %s", from, to)
	}
	assert.Equal(t, noLayer, layerOf("internal/helpers"))
}
