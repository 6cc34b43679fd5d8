package cores_test

import (
	"context"
	"fmt"
	"log"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow"
)

// upgrader backs a Store up and migrates its data, once for each image.
type upgrader struct{}

func (upgrader) Info() plan.Info {
	return plan.Info{
		Name: "upgrader", For: []plan.KindInfo{StoreKind.KindInfo}, Reads: []plan.KindInfo{kube.JobKind.KindInfo},
		Writes: []plan.Access{StoreKind.Allow(plan.Status), kube.JobKind.Allow(plan.Create)},
	}
}

func (upgrader) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	stored, found, err := StoreKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	jobs, err := kube.JobKind.List(ctx, r, plan.Query{Namespace: stored.Namespace, Owner: stored.UID})
	if err != nil {
		return p, err
	}
	revision, err := rollout.RevisionOf(stored.Spec.Image)
	if err != nil {
		return p, err
	}
	progress, err := workflow.Advance(workflow.AdvanceInput{
		Owner: req.Ref, Revision: revision, Status: stored.Status.Upgrade, Now: req.Now,
		Steps: []workflow.Step{{Name: "backup", Type: "job"}, {Name: "migrate", Type: "job"}},
		Types: map[string]workflow.StepType{"job": func(call workflow.StepInput) (workflow.StepResult, error) {
			return workflow.RunJob(buildJob(stored, call.Entry.Name, revision), jobs), nil
		}},
	})
	if err != nil {
		return p, err
	}
	// The status goes first, to record before acting.
	store := stored.DeepCopyObject().(*Store)
	store.Status.Upgrade = progress.Status
	p.Add(StoreKind.Status(stored, store).Because(plan.ReasonStatusChanged, "the upgrade is %s", progress.State))
	p.Append(progress.Plan)
	return p, nil
}

func buildJob(store *Store, task, revision string) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: metav1.ObjectMeta{
		Namespace: store.Namespace, Name: store.Name + "-" + task + "-" + revision,
		OwnerReferences: []metav1.OwnerReference{StoreKind.ControllerRef(store)},
	}}
	job.Spec.Template.Spec = corev1.PodSpec{
		RestartPolicy: corev1.RestartPolicyNever,
		Containers:    []corev1.Container{{Name: "store", Image: store.Spec.Image, Args: []string{task}}},
	}
	return job
}

// A workflow's step types are Go functions, and its progress is a field of your status.
func Example_upgradeByJobs() {
	cluster := plantest.New(plantest.Options{Planners: []plan.Planner{upgrader{}}})
	if err := cluster.Load(orders()); err != nil {
		log.Fatal(err)
	}
	report, err := cluster.Settle(context.Background())
	if err != nil {
		log.Fatal(err)
	}
	var last string
	for _, record := range report.Steps {
		switch obj := record.Step.After.(type) {
		case *batchv1.Job:
			fmt.Println("run", obj.Spec.Template.Spec.Containers[0].Args[0])
		case *Store:
			last = record.Step.Message
		}
	}
	fmt.Println(last)
	// Output:
	// run backup
	// run migrate
	// the upgrade is finished
}
