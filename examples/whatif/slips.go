package main

import (
	"path"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/kubernetes/scheme"
)

// isSlipForStandard reports whether a kind looks like one of Kubernetes or of the engines, written wrongly.
// Other projects use the same names in groups of their own, as Knative does Service.
func isSlipForStandard(gvk, known schema.GroupVersionKind) bool {
	prerelease := isPrerelease(known) || isPrerelease(gvk) && gvk.Group != known.Group
	if prerelease && gvk.Kind == known.Kind && scheme.Scheme.Recognizes(known) && canBeCustom(gvk) {
		// A newer cluster may have a later version of it, and an older one the custom kind that it grew from.
		return gvk.Group != known.Group && isSlipForGroup(gvk.Group, known.Group)
	}
	if !strings.EqualFold(gvk.Kind, known.Kind) {
		return isMistyped(gvk.Kind, known.Kind) && (gvk.Group == known.Group || !canBeCustom(gvk))
	}
	labels := func(group string) sets.Set[string] { return sets.New(strings.Split(group, ".")...) }
	return !canBeCustom(gvk) || isSlipForGroup(gvk.Group, known.Group) ||
		domainOf(gvk.Group) == domainOf(known.Group) || labels(known.Group).IsSuperset(labels(gvk.Group))
}

func isPrerelease(gvk schema.GroupVersionKind) bool {
	return strings.Contains(gvk.Version, "alpha") || strings.Contains(gvk.Version, "beta")
}

// isSlipForCustom reports whether a kind differs from a user's by a typo. Another version is none.
func isSlipForCustom(gvk, known schema.GroupVersionKind) bool {
	return gvk.GroupKind() != known.GroupKind() && isMistyped(gvk.Kind, known.Kind) && isSlipForGroup(gvk.Group, known.Group)
}

// isSlipForGroup reports whether a group is a known one but for a typo or its ending, such as com for io.
func isSlipForGroup(group, known string) bool {
	withoutEnding := func(group string) string { return strings.TrimSuffix(group, path.Ext(group)) }
	return isMistyped(group, known) || withoutEnding(group) == withoutEnding(known)
}

// domainOf returns karmada.io for policy.karmada.io. A group with no dot is Kubernetes' own.
// The ending counts: k8s.aws is not Kubernetes', and has a Role, a Secret and a Service of its own.
func domainOf(group string) string {
	if labels := strings.Split(group, "."); len(labels) > 1 {
		return strings.Join(labels[len(labels)-2:], ".")
	}
	return "k8s.io"
}

// isMistyped reports whether a text is a name but for its case and a typo, or two in a long name.
func isMistyped(text, name string) bool {
	const longName = 10
	typos := 1
	if len(name) >= longName {
		typos = 2
	}
	text, name = strings.ToLower(text), strings.ToLower(name)
	isPlural := text == name+"es" || text == strings.TrimSuffix(name, "y")+"ies"
	return isPlural || withinTypos(text, name, typos)
}

// withinTypos counts a letter that is added, left out, replaced, or swapped with the next.
func withinTypos(a, b string, typos int) bool {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	if a == "" || b == "" || typos == 0 {
		return len(a)+len(b) <= typos
	}
	swapped := len(a) > 1 && len(b) > 1 && a[0] == b[1] && a[1] == b[0]
	return withinTypos(a[1:], b, typos-1) || withinTypos(a, b[1:], typos-1) || withinTypos(a[1:], b[1:], typos-1) ||
		swapped && withinTypos(a[2:], b[2:], typos-1)
}
