package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// collaSetView shows, for each CollaSet, how many pods run each revision.
func collaSetView(ctx context.Context, p printer, result *outcome) error {
	sets, err := kusion.CollaSetKind.List(ctx, result.cluster, plan.Query{})
	if err != nil {
		return err
	}
	for _, set := range sets {
		pods, err := kube.PodKind.List(ctx, result.cluster, plan.Query{Owner: set.UID})
		if err != nil {
			return err
		}
		type tally struct{ pods, serving int }
		versions := map[string]tally{}
		for _, pod := range pods {
			var images []string
			for _, container := range pod.Spec.Containers {
				images = append(images, container.Image)
			}
			revision, age := rollout.MemberOf(pod).Revision, "old    "
			if revision == set.Status.UpdatedRevision {
				age = "updated"
			}
			version := fmt.Sprintf("%s  %s  %s", age, revision, strings.Join(images, ", "))
			count := versions[version]
			count.pods++
			if lifecycle.Available(pod) {
				count.serving++
			}
			versions[version] = count
		}
		p.line("%s has %s", kusion.CollaSetKind.RefOf(set), counted(len(pods), "pod"))
		for _, version := range slices.Sorted(maps.Keys(versions)) {
			p.line("  %d of %d in service  %s", versions[version].serving, versions[version].pods, version)
		}
		p.line("")
	}
	return nil
}
