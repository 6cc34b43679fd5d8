// Package application delivers OAM Applications.
//
// [Planner] freezes an Application's spec and definitions in a revision, runs its
// workflow or its batch rollout, and tracks every object that it applies. Once a
// run has succeeded it deletes what older revisions left, repairs drift and
// follows health. An Application reads and writes only in its own namespace, unless
// [ReachAnnotation] grants more.
//
// The package does not import CUE. Set [Planner.CUE] to use CUE expressions and
// templates, those of WorkflowStepDefinitions included, [Planner.Clusters] to deploy to member clusters, and
// [Planner.StepTypes] to add steps of your own.
package application

import (
	"cmp"
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/version"

	"github.com/kubeplan/kubeplan/internal/planner/reach"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oamv1alpha1 "github.com/kubeplan/kubeplan/types/oam/v1alpha1"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	// Finalizer holds an Application until its objects are deleted.
	Finalizer = "app.oam.dev/resource-tracker-finalizer"
	// OrphanFinalizer is put on an Application by a user, to leave its objects
	// behind when it is deleted.
	OrphanFinalizer = "app.oam.dev/orphan-resource"
	// LocalCluster is what policies and steps call the Application's own cluster.
	LocalCluster = "local"
	// ReachAnnotation lets the Applications of a Namespace read and write in further
	// namespaces. It lists them with commas, or is "*" for all and for cluster scope.
	ReachAnnotation = reach.Annotation
)

// Planner plans Applications. The zero value works, for one cluster and without CUE.
type Planner struct {
	// CUE evaluates templates and expressions; cue.New makes one. Without it a CUE
	// template is reported as unsupported, and so is any expression that
	// [workflow.Paths] does not know.
	CUE Evaluator
	// Clusters lists the member clusters, which the Reader and Writer must reach
	// under the same names. Objects in a cluster that it no longer lists stay
	// tracked: see [oam.ForgetClustersAnnotation]. It may list LocalCluster, to give it labels and a version.
	Clusters func(context.Context, plan.Reader) ([]Cluster, error)
	// StepTypes adds step types, by name. It cannot replace a built-in one, and comes
	// before a WorkflowStepDefinition of the same name.
	StepTypes map[string]StepType
	// SystemNamespace holds the definitions that all namespaces share, and its
	// Applications reach everything. Empty means vela-system.
	SystemNamespace string
	// Reach takes the place of [ReachAnnotation] for each namespace for which it returns
	// set. It is asked only when an Application needs more than its own namespace.
	Reach func(ctx context.Context, r plan.Reader, namespace string) (reach string, set bool, err error)
	// HelmRepositoryVersion and HelmReleaseVersion are as in [render.Renderer].
	HelmRepositoryVersion, HelmReleaseVersion string
}

// Evaluator is all that the planner asks of CUE.
type Evaluator interface {
	render.Evaluator
	render.StepEvaluator
	workflow.Evaluator
	// ReadVariables returns the JSON tree of a concrete CUE file. It is needed only
	// for a run that another controller began.
	ReadVariables(text string) (map[string]any, error)
}

// Cluster is a cluster that Applications may deploy to.
type Cluster struct {
	Name   string
	Labels map[string]string
	// Version reaches templates as context.clusterVersion. Zero means a current release.
	Version version.Info
}

// StepType is a step type of your own. It follows the rules of [workflow.StepType].
// A change to what it reads through the Reader wakes the Application. A read or
// write beyond the Application's reach makes the step wait with [plan.ReasonOutOfReach].
type StepType func(context.Context, plan.Reader, StepInput) (StepResult, error)

// StepInput is what a [StepType] is given.
type StepInput struct {
	workflow.StepInput
	// Application is shared: never change it.
	Application *oam.Application
	// Unconfined reads with the controller's rights. Use it only for objects that the
	// Application's author does not choose.
	Unconfined plan.Reader
}

// StepResult is how a step of your own stands.
type StepResult struct {
	workflow.StepResult
	// Objects are applied to the Application's cluster and tracked, as by
	// apply-object. The rest of the result counts only once they are all there.
	Objects []*unstructured.Unstructured
}

// Info implements [plan.Planner].
func (Planner) Info() plan.Info {
	return plan.Info{
		Name:  "application",
		For:   []plan.KindInfo{oam.ApplicationKind.KindInfo},
		Reads: slices.Concat(render.Reads(), []plan.KindInfo{kube.NamespaceKind.KindInfo, oamv1alpha1.WorkflowKind.KindInfo, oamv1alpha1.PolicyKind.KindInfo}),
		Writes: []plan.Access{
			oam.ApplicationKind.Allow(plan.Patch, plan.Status),
			oam.ApplicationRevisionKind.Allow(plan.Create, plan.Patch, plan.Status, plan.Delete),
			oam.ResourceTrackerKind.Allow(plan.Create, plan.Patch, plan.Delete),
			kube.ControllerRevisionKind.Allow(plan.Create, plan.Delete),
			kube.ConfigMapKind.Allow(plan.Create, plan.Patch),
			kube.SecretKind.Allow(plan.Create, plan.Patch, plan.Delete),
		},
		AnyKind: true,
	}
}

// Plan implements [plan.Planner].
func (p Planner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (plan.Plan, error) {
	app, found, err := oam.ApplicationKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return plan.Plan{}, err
	}
	v, out := p.newView(ctx, r, app), newReport(app, req.Now)
	if planned, held, err := holdTemplate(v, out); held || err != nil {
		return planned, err
	}
	if steps, err := recordAnswers(v, req.Previous); err != nil || len(steps) > 0 {
		return plan.Plan{Steps: steps, WakeAt: req.Now.Add(time.Second)}, err
	}
	cue := &limitedCUE{Evaluator: p.CUE}
	if p.CUE != nil {
		p.CUE = cue
	}
	decided, err := p.decide(v, out, cue, req.Previous)
	if err := cmp.Or(err, cue.unavailable); err != nil {
		return plan.Plan{}, err
	}
	planned, err := decided.assemble(out)
	if err != nil {
		return plan.Plan{}, err
	}
	if current, err := v.isCurrent(planned, decided.trackers); err != nil || !current {
		return plan.Plan{WakeAt: req.Now.Add(time.Second)}, err
	}
	return planned, nil
}
