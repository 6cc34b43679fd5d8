package main

import (
	"context"

	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// outcome is what a dry run found.
type outcome struct {
	options options
	cluster *plantest.Cluster
	// members names the member clusters that were written to.
	members sets.Set[string]
	stages  []stage
	// warnings are about the input.
	warnings []string
	// secrets has seen the objects of the input files.
	secrets secretFinder
	// unsettled says why the last stage did not come to rest.
	unsettled error
	// drain is the answer, if the question was about a drain.
	drain *drainAnswer

	// before and service are set once the last change has begun, unless it is not carried out.
	before  map[plan.Ref]plan.Object
	service *serviceLog
	// summarised is set on first use.
	summarised *summary
}

// stage is one change to the cluster, and what the engines made of it.
type stage struct {
	change
	plantest.Report
}

func (o *outcome) last() stage { return o.stages[len(o.stages)-1] }

func (o *outcome) summary(ctx context.Context) summary {
	if o.summarised == nil {
		o.summarised = ptr.To(summarise(ctx, o))
	}
	return *o.summarised
}

func (o *outcome) observe(ctx context.Context, record plantest.Record) {
	o.secrets.noteStep(record.Step)
	ref := record.Step.Ref
	if ref.Cluster != "" {
		o.members.Insert(ref.Cluster)
	}
	if o.service != nil && ref.GVK == kube.PodKind.GVK {
		o.service.observe(ctx, o.cluster, ref)
	}
}

func (o *outcome) beginLastChange(ctx context.Context) {
	o.before = o.objects()
	o.service = newServiceLog(ctx, o.cluster, append(sets.List(o.members), ""))
}

// objects returns those of the cluster and of its members.
func (o *outcome) objects() map[plan.Ref]plan.Object {
	all := map[plan.Ref]plan.Object{}
	for _, cluster := range append(sets.List(o.members), "") {
		for _, obj := range o.cluster.Objects(cluster) {
			all[refOf(cluster, obj)] = obj
		}
	}
	return all
}

// shown returns the stages to print: under --once, only the last.
func (o *outcome) shown() []stage {
	if o.options.once {
		return o.stages[len(o.stages)-1:]
	}
	return o.stages
}

func (o *outcome) steps() []plantest.Record {
	var steps []plantest.Record
	for _, s := range o.shown() {
		steps = append(steps, s.Steps...)
	}
	return steps
}

// engineWarnings returns the warnings of all stages, each once.
func (o *outcome) engineWarnings() []plantest.Warning {
	var warnings []plantest.Warning
	seen := map[plantest.Warning]bool{}
	for _, s := range o.shown() {
		for _, warning := range s.Warnings {
			if !seen[warning] {
				seen[warning] = true
				warnings = append(warnings, warning)
			}
		}
	}
	return warnings
}
