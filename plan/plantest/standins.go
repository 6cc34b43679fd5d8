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

func (c *Cluster) builtInStandIns() []plan.Planner {
	failImage := c.options.FailImage
	return []plan.Planner{
		Kubelet{FailImage: failImage, Retags: c.options.Retags, keepsStatus: c.isPinned, startedFrom: c.startedFrom},
		deployments{failImage: failImage},
		daemonSets{failImage: failImage},
		statefulSets{loaded: c.asLoaded},
		jobStatus{failImage: failImage},
		&replacer{},
		Volumes{keepsStatus: c.keepsStatus},
		claimProtection{},
		scheduler{keepsStatus: c.isPinned},
		budgetStatus{},
	}
}

func nameOf(standIn plan.Planner) StandIn { return StandIn(standIn.Info().Name) }

func (c *Cluster) runs(name StandIn) bool {
	return !c.options.NoBuiltInStandIns && !slices.Contains(c.options.Without, name)
}

// standIns returns the planners that play the rest of Kubernetes. Each runs in
// the cluster and in every member.
func (c *Cluster) standIns() []plan.Planner {
	all := slices.DeleteFunc(c.builtInStandIns(), func(standIn plan.Planner) bool { return !c.runs(nameOf(standIn)) })
	all = append(all, c.options.StandIns...)
	for i, standIn := range all {
		all[i] = unlessPropagated{standIn}
	}
	return all
}

// checkWithout refuses to leave out a stand-in that there is not.
func (c *Cluster) checkWithout() error {
	known := []StandIn{GarbageCollector}
	for _, standIn := range c.builtInStandIns() {
		known = append(known, nameOf(standIn))
	}
	var errs field.ErrorList
	for i, name := range c.options.Without {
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
