package cue

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// flatPackage has every operation, with its parameters and results as plain fields.
const flatPackage = "vela/op"

// operation is the schema of something that a step's template can ask for.
type operation struct {
	// pkg has it with its parameters under $params. It may be empty.
	pkg string
	// params are CUE fields. The planner has the defaults of the optional ones.
	params []string
	// as is the operation that this one is a shorthand for.
	as string
}

const (
	inCluster   = "cluster?: string"
	withMessage = "message?: string"
	anObject    = "value: {...}"
	withFilter  = "filter?: {namespace?: string, matchingLabels?: [string]: string}"
)

func httpCall(method string) operation {
	return operation{pkg: "vela/http", as: "HTTPDo", params: []string{
		"method: " + method, "url: string", "tls_config?: {secret: string, namespace?: string}",
		"request?: {timeout?: string, body?: string, header?: [string]: string, headersFromSecret?: [...{name: string, secret: string, key: string}], ...}",
	}}
}

var operations = map[string]operation{
	"Apply":           {pkg: "vela/kube", params: []string{inCluster, anObject, "patch?: {...}"}},
	"ApplyInParallel": {pkg: "vela/kube", params: []string{inCluster, "value: [...{...}]"}},
	"Read":            {pkg: "vela/kube", params: []string{inCluster, anObject}},
	"List":            {pkg: "vela/kube", params: []string{inCluster, "resource: {apiVersion: string, kind: string}", withFilter}},
	"Patch":           {pkg: "vela/kube", params: []string{inCluster, anObject, "patch: {...}"}},
	"Delete":          {pkg: "vela/kube", params: []string{inCluster, anObject, withFilter}},

	"ConditionalWait": {pkg: "vela/builtin", params: []string{"continue?: bool", withMessage}},
	"Suspend":         {pkg: "vela/builtin", params: []string{"duration?: string", withMessage}},
	"Fail":            {pkg: "vela/builtin", params: []string{withMessage}},
	"Break":           {pkg: "vela/builtin", params: []string{withMessage}},
	"Message":         {pkg: "vela/builtin", params: []string{withMessage}},
	"DoVar":           {pkg: "vela/builtin", params: []string{`method?: "Get" | "Put"`, "path: string", "value?: _"}},

	"ConvertString":  {pkg: "vela/util", params: []string{"bt: bytes"}},
	"PatchK8sObject": {pkg: "vela/util", params: []string{anObject, "patch: {...}"}},
	"Log":            {pkg: "vela/util", params: []string{"data?: _", "level?: int", "source?: {...}"}},

	"HTTPDo":     httpCall(`*"GET" | "POST" | "PUT" | "PATCH" | "DELETE"`),
	"HTTPGet":    httpCall(`"GET"`),
	"HTTPPost":   httpCall(`"POST"`),
	"HTTPPut":    httpCall(`"PUT"`),
	"HTTPDelete": httpCall(`"DELETE"`),

	"PromCheck": {pkg: "vela/metrics", params: []string{"query: string", "condition: string", "metricEndpoint?: string", "duration?: string", "failDuration?: string"}},

	"ApplyComponent": {pkg: "vela/oam", params: []string{inCluster, "namespace?: string", "env?: string", "waitHealthy?: bool", anObject, "patch?: {...}"}},
	"Load":           {params: []string{"app?: string"}},

	"ListClusters":                      {},
	"GetPlacementsFromTopologyPolicies": {pkg: "vela/multicluster", params: []string{"policies?: [...string]"}},
}

// stepsDefinition only groups operations.
const stepsDefinition = "#Steps"

// optional maps the name of each parameter to whether it may be left out.
func (o operation) optional() map[string]bool {
	names := map[string]bool{}
	for _, field := range o.params {
		label, _, _ := strings.Cut(field, ":")
		name, optional := strings.CutSuffix(label, "?")
		names[name] = optional
	}
	return names
}

func isServed(pkg, selector string) bool {
	if selector == stepsDefinition {
		return pkg == flatPackage || pkg == "vela/builtin"
	}
	name, isDefinition := strings.CutPrefix(selector, "#")
	o, known := operations[name]
	return isDefinition && known && (pkg == flatPackage || pkg == o.pkg)
}

// packageSource returns the CUE of a package, with only the definitions that a template uses.
// Each is open for its results. One that is not served has no operation's name.
func packageSource(pkg string, used map[string]bool) string {
	var source strings.Builder
	for _, selector := range slices.Sorted(maps.Keys(used)) {
		name, isDefinition := strings.CutPrefix(selector, "#")
		params := strings.Join(operations[name].params, ", ")
		switch {
		case !isDefinition:
		case !isServed(pkg, selector):
			fmt.Fprintf(&source, "%s: {#do: %q, ...}\n", selector, pkg+"."+selector)
		case selector == stepsDefinition:
			fmt.Fprintf(&source, "%s: {...}\n", selector)
		case pkg == flatPackage:
			fmt.Fprintf(&source, "%s: {#do: %q, #flat: true\n%s\n...}\n", selector, name, params)
		default:
			fmt.Fprintf(&source, "%s: {#do: %q, $params: {%s}, ...}\n", selector, name, params)
		}
	}
	return source.String()
}
