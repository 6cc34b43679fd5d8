package plantest

import (
	"context"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation/field"

	"github.com/kubeplan/kubeplan/internal/apirules/check"
	"github.com/kubeplan/kubeplan/plan"
)

// reasonStandIn is the reason of every stand-in's step.
const reasonStandIn plan.Reason = "StandIn"

// StandIn names a built-in stand-in, for [Options.Without]. It is also the planner's name in a [Record].
type StandIn string

// The built-in stand-ins.
const (
	KubeletStandIn        StandIn = "kubelet"
	Scheduler             StandIn = "scheduler"
	StatefulSetController StandIn = "statefulsets"
	ReplicaSetController  StandIn = "replicasets"
	DeploymentController  StandIn = "deployments"
	DaemonSetController   StandIn = "daemonsets"
	JobController         StandIn = "jobs"
	DisruptionController  StandIn = "disruption"
	VolumeController      StandIn = "volumes"
	ClaimProtection       StandIn = "claim-protection"
	// GarbageCollector runs even under [Options.NoBuiltInStandIns].
	GarbageCollector StandIn = "garbage-collector"
)

func (o Options) builtInStandIns(g givens) []plan.Planner {
	return []plan.Planner{
		Kubelet{FailImage: o.FailImage, Retags: o.Retags, keepsStatus: g.isPinned, startedFrom: g.startedFrom},
		deployments{failImage: o.FailImage},
		daemonSets{failImage: o.FailImage},
		statefulSets{loaded: g.asLoaded},
		jobStatus{failImage: o.FailImage},
		&replacer{},
		Volumes{keepsStatus: g.keepsStatus},
		claimProtection{},
		scheduler{keepsStatus: g.isPinned},
		budgetStatus{},
	}
}

func nameOf(standIn plan.Planner) StandIn { return StandIn(standIn.Info().Name) }

func (o Options) runs(name StandIn) bool {
	return !o.NoBuiltInStandIns && !slices.Contains(o.Without, name)
}

// standIns returns the planners that play the rest of Kubernetes. Each runs in
// the cluster and in every member.
func (o Options) standIns(g givens) []plan.Planner {
	all := slices.DeleteFunc(o.builtInStandIns(g), func(standIn plan.Planner) bool { return !o.runs(nameOf(standIn)) })
	all = append(all, o.StandIns...)
	for i, standIn := range all {
		all[i] = unlessPropagated{standIn}
	}
	return all
}

// checkWithout refuses to leave out a stand-in that there is not.
func (o Options) checkWithout() error {
	known := []StandIn{GarbageCollector}
	for _, standIn := range o.builtInStandIns(givens{}) {
		known = append(known, nameOf(standIn))
	}
	var errs field.ErrorList
	for i, name := range o.Without {
		errs = append(errs, check.RequiredOneOf(field.NewPath("Options", "Without").Index(i), name, known...)...)
	}
	return errs.ToAggregate()
}

// wholeStatus returns the step that gives an object the status of after. Compared as Go
// values, a count of 0 would never be written to a manifest that lacks it.
func wholeStatus(ctx context.Context, r plan.Reader, ref plan.Ref, after plan.Object) (plan.Step, error) {
	kind := plan.Unstructured(ref.GVK)
	was, _, err := kind.Get(ctx, r, ref.Namespace, ref.Name)
	if err != nil {
		return plan.Step{}, err
	}
	next, err := kind.From(after)
	if err != nil {
		return plan.Step{}, err
	}
	return kind.Status(was, withStatus(was, next).(*unstructured.Unstructured)), nil
}

func imageFails(image, failImage string) bool {
	return failImage != "" && strings.Contains(image, failImage)
}

func anyImageFails(spec *corev1.PodSpec, failImage string) bool {
	fails := func(c corev1.Container) bool { return imageFails(c.Image, failImage) }
	return slices.ContainsFunc(spec.InitContainers, fails) || slices.ContainsFunc(spec.Containers, fails)
}
