package main

import (
	"maps"
	"slices"
	"strings"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// netChanges lists the fields that differ between two versions of an object, but for
// its status and what servers and engines note on it.
func netChanges(ref plan.Ref, before, after plan.Object) []fieldChange {
	changes, _ := changedFields(plan.Step{Ref: ref, Before: before, After: after}) // Any object fits a tree.
	return slices.DeleteFunc(changes, func(c fieldChange) bool {
		section, rest, _ := strings.Cut(c.Path, ".")
		switch {
		case section == "status":
			return true
		case section != "metadata":
			return false
		}
		// The engines write a pod's labels and annotations, and it has the rest from its template.
		written := ref.GVK != kube.PodKind.GVK && (strings.HasPrefix(rest, "labels") || strings.HasPrefix(rest, "annotations"))
		return !written || strings.Contains(rest, "kubeplan.io/") || strings.Contains(rest, "last-applied")
	})
}

// netDiff words the changed fields of each object that is still there. Objects of a kind that changed alike are told once.
func netDiff(before, after map[plan.Ref]plan.Object) (lines []string) {
	type group struct {
		kind    plan.Ref
		changes string
	}
	var order []group
	alike := map[group][]plan.Ref{}
	for _, ref := range slices.SortedFunc(maps.Keys(before), plan.Ref.Compare) {
		if after[ref] == nil || after[ref] == before[ref] || isRecord(ref) {
			continue
		}
		var changes []string
		for _, change := range netChanges(ref, before[ref], after[ref]) {
			changes = append(changes, "  "+change.String())
		}
		key := group{plan.Ref{Cluster: ref.Cluster, GVK: ref.GVK}, strings.Join(changes, "\n")}
		if len(changes) > 0 && alike[key] == nil {
			order = append(order, key)
		}
		alike[key] = append(alike[key], ref)
	}
	for _, key := range order {
		lines = append(append(lines, nameAll(alike[key])), strings.Split(key.changes, "\n")...)
	}
	if len(lines) == 0 {
		return []string{"none"}
	}
	return lines
}
