package main

import (
	"context"
	"fmt"
	"time"

	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow"
)

// upgrade takes db to the next major version, and keeps its progress in db's status.
func upgrade(ctx context.Context, r plan.Reader, db *api.Database, now time.Time) (p plan.Plan, err error) {
	status, major, ref := &db.Status, db.Spec.Version.Major(), api.DatabaseKind.RefOf(db)
	jobs, err := kube.JobKind.List(ctx, r, ownedBy(db))
	switch {
	case err != nil:
		return p, err
	case major < status.Version.Major() || major > status.DataMajor+1:
		p.Wait(ref, plan.ReasonInvalid, "spec.version: the members stay at %s; the major must be from %d to %d", status.Version, status.Version.Major(), status.DataMajor+1)
		return p, nil
	case major == status.DataMajor:
		// Nothing may be left of an upgrade that was called off, or the next would trust its backup.
		status.Upgrade = nil
		for _, job := range jobs {
			if job.DeletionTimestamp == nil {
				p.Add(kube.JobKind.Delete(job).InLane(job.Name).Because(reasonCleanedUp, "no upgrade is under way"))
			}
		}
		return p, nil
	}

	progress, err := workflow.Advance(workflow.AdvanceInput{
		Owner: ref, Revision: fmt.Sprint("to-", major), Status: status.Upgrade, Now: now,
		Steps: []workflow.Step{{Name: "backup", Type: "job"}, {Name: "roll", Type: "roll"}, {Name: "migrate", Type: "job"}},
		Types: map[string]workflow.StepType{
			"job": func(call workflow.StepInput) (workflow.StepResult, error) {
				return workflow.RunJob(buildJob(db, call.Entry.Name), jobs), nil
			},
			"roll": func(workflow.StepInput) (workflow.StepResult, error) {
				if status.Version == db.Spec.Version && status.Settled == db.Spec.Members {
					return workflow.Succeed(nil), nil
				}
				status.Version = db.Spec.Version
				return workflow.Wait("not all members run %s yet", status.Version), nil
			},
		},
	})
	status.Upgrade = progress.Status
	switch progress.State {
	case workflow.StateFinished:
		status.DataMajor = major
	case workflow.StateFailed:
		progress.Plan.Wait(ref, workflow.ReasonJobFailed, "the upgrade failed: to try again, delete the failed Job and then status.upgrade")
	}
	return progress.Plan, err
}

func buildJob(db *api.Database, task string) *batchv1.Job {
	job := &batchv1.Job{ObjectMeta: childOf(db, fmt.Sprint(db.Name, "-", task, "-", db.Spec.Version.Major()))}
	job.Labels["app.kubernetes.io/component"] = task
	job.Spec.Template.Spec = corev1.PodSpec{RestartPolicy: corev1.RestartPolicyNever, Containers: []corev1.Container{container(db, task)}}
	return job
}
