// Package placement turns ClusterPlacement entries into replicas for each cluster.
//
// [Resolve] says where each revision of a workload runs, and [Changes] how to get
// there from the last answer. Neither changes its arguments.
package placement

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// Cluster is a member cluster that placements may select.
type Cluster struct {
	Name   string
	Labels map[string]string
}

// Revision is one version of a workload, and where it is to run.
type Revision struct {
	Name      string
	Placement []oam.ClusterPlacement
}

// Assignment is the replicas of one revision in one cluster.
type Assignment struct {
	Revision string
	// Cluster is empty for the host.
	Cluster  string
	Replicas int
}

// slot is what identifies an assignment.
type slot struct{ revision, cluster string }

func (a Assignment) slot() slot { return slot{a.Revision, a.Cluster} }

// ResolveInput is the input of [Resolve].
type ResolveInput struct {
	Revisions []Revision
	Clusters  []Cluster
}

// Resolve returns the assignments in the order of revisions and of their placements,
// and by cluster name within one placement. An error lists every invalid field, which
// includes an unknown cluster name and a cluster that one revision selects twice.
func Resolve(in ResolveInput) ([]Assignment, error) {
	known := make(map[string]labels.Set, len(in.Clusters))
	for _, cluster := range in.Clusters {
		known[cluster.Name] = cluster.Labels
	}
	names := slices.Sorted(maps.Keys(known))
	var assignments []Assignment
	var errs field.ErrorList
	taken := map[slot]bool{}
	for _, revision := range in.Revisions {
		for i, placement := range revision.Placement {
			path := field.NewPath("revisions").Key(revision.Name).Child("placement").Index(i)
			errs = append(errs, check.NotNegative(path.Child("distribution", "replicas"), &placement.Distribution.Replicas)...)
			selected, problems := selectClusters(path.Child("clusterSelector"), placement.ClusterSelector, names, known)
			errs = append(errs, problems...)
			for _, cluster := range selected {
				assignment := Assignment{revision.Name, cluster, placement.Distribution.Replicas}
				if taken[assignment.slot()] {
					errs = append(errs, field.Invalid(path.Child("clusterSelector"), cmp.Or(cluster, "the host"), "is selected twice; give each cluster one placement"))
				}
				taken[assignment.slot()] = true
				assignments = append(assignments, assignment)
			}
		}
	}
	if len(errs) > 0 {
		return nil, errs.ToAggregate()
	}
	return assignments, nil
}

func selectClusters(path *field.Path, selector *oam.ClusterSelector, names []string, known map[string]labels.Set) ([]string, field.ErrorList) {
	if selector == nil {
		return []string{""}, nil
	}
	if selector.Name == "" && len(selector.Labels) == 0 {
		return nil, field.ErrorList{field.Required(path, "needs name or labels; leave it out for the host cluster")}
	}
	if _, ok := known[selector.Name]; !ok && selector.Name != "" {
		return nil, field.ErrorList{field.NotFound(path.Child("name"), selector.Name)}
	}
	var selected []string
	for _, name := range names {
		if cmp.Or(selector.Name, name) == name && labels.ValidatedSetSelector(selector.Labels).Matches(known[name]) {
			selected = append(selected, name)
		}
	}
	return selected, nil
}

// Action is what a change does to an assignment.
type Action string

// The actions.
const (
	Add    Action = "add"
	Resize Action = "resize"
	Remove Action = "remove"
)

// Change is one difference between two results of [Resolve].
type Change struct {
	Action Action
	// Assignment is the new one, or for Remove the old.
	Assignment Assignment
}

// Changes lists what turns previous into next: additions, then resizes, and removals
// last, so that new replicas are asked for before old ones go.
func Changes(previous, next []Assignment) []Change {
	before := make(map[slot]int, len(previous))
	for _, assignment := range previous {
		before[assignment.slot()] = assignment.Replicas
	}
	var added, resized, removed []Change
	for _, assignment := range next {
		if replicas, existed := before[assignment.slot()]; !existed {
			added = append(added, Change{Add, assignment})
		} else if replicas != assignment.Replicas {
			resized = append(resized, Change{Resize, assignment})
		}
		delete(before, assignment.slot())
	}
	for _, assignment := range previous {
		if _, left := before[assignment.slot()]; left {
			removed = append(removed, Change{Remove, assignment})
		}
	}
	return slices.Concat(added, resized, removed)
}
