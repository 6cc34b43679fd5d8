package main

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
)

// drainQuestion is the nodes to drain: those named, and those that a selector matches.
type drainQuestion struct {
	names     []string
	selectors []labels.Selector
	options   nodeops.DrainOptions
	surge     bool
}

func (q *drainQuestion) addFlags(flags *flag.FlagSet) {
	flags.Func("drain", "tell whether and how these `nodes`, comma-separated, can be drained (repeatable)", func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			name = strings.TrimPrefix(strings.TrimSpace(name), "node/")
			if name == "" {
				return errors.New("list node names, as in node-a,node-b")
			}
			q.names = append(q.names, name)
		}
		return nil
	})
	flags.Func("drain-selector", `as --drain, for the nodes that this label `+"`selector`"+` matches; "" matches all (repeatable)`, func(text string) error {
		selector, err := labels.Parse(text)
		q.selectors = append(q.selectors, selector)
		return err
	})
	flags.BoolVar(&q.surge, "drain-surge", false, "answer for a NodeOperation with Surge, which starts a successor before it evicts a pod that its budget never releases")
	const blockers = "Unmanaged, LocalData, DoNotEvict or NoRoomForReplacement"
	flags.Func("drain-block", "let these `reasons`, comma-separated, block a drain instead of warning: "+blockers, func(list string) error {
		for name := range strings.SplitSeq(list, ",") {
			switch reason := plan.Reason(strings.TrimSpace(name)); reason {
			case nodeops.ReasonUnmanaged, nodeops.ReasonLocalData, nodeops.ReasonDoNotEvict:
				q.options.Block = append(q.options.Block, reason)
			case nodeops.ReasonNoRoomForReplacement:
				q.options.RequireRoom = true
			default:
				return errors.New("each must be " + blockers)
			}
		}
		return nil
	})
}

func (q *drainQuestion) asked() bool { return len(q.names)+len(q.selectors) > 0 }

// check refuses flags that would have no effect.
func (q *drainQuestion) check(o options) error {
	switch {
	case !q.asked() && (q.options.RequireRoom || len(q.options.Block) > 0):
		return errors.New("--drain-block needs --drain or --drain-selector")
	case !q.asked() && q.surge:
		return errors.New("--drain-surge needs --drain or --drain-selector")
	case q.asked() && (o.once || o.diff || o.explain || o.failImage != ""):
		return errors.New("a question about a drain runs no engine: leave out --once, --diff, --explain and --fail-image")
	}
	return nil
}

// pick returns the sorted names of the nodes asked about.
func (q *drainQuestion) pick(nodes []*corev1.Node) ([]string, error) {
	if len(nodes) == 0 {
		return nil, errors.New("the input has no Node: make it with kubectl get nodes,pods,pdb,rs,sts,deploy,jobs,pvc,pv,csinodes,ns,quota -A -o yaml")
	}
	known, picked := sets.New[string](), sets.New(q.names...)
	for _, node := range nodes {
		known.Insert(node.Name)
	}
	if unknown := picked.Difference(known); unknown.Len() > 0 {
		return nil, fmt.Errorf("--drain: the input has no Node %s; it has %s", firstFew(unknown.UnsortedList()), firstFew(known.UnsortedList()))
	}
	for _, selector := range q.selectors {
		matching := slices.DeleteFunc(slices.Clone(nodes), func(node *corev1.Node) bool { return !selector.Matches(labels.Set(node.Labels)) })
		if len(matching) == 0 {
			return nil, fmt.Errorf("--drain-selector: no Node in the input has the labels %q", selector)
		}
		for _, node := range matching {
			picked.Insert(node.Name)
		}
	}
	return sets.List(picked), nil
}
