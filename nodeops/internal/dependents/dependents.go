// Package dependents names and finds the objects that the nodeops kinds make of one
// another: a template's remediations, their operations, and those operations' Jobs.
package dependents

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	batchv1 "k8s.io/api/batch/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	api "github.com/kubeplan/kubeplan/types/nodeops/v1alpha1"
)

// Name returns the prefix, cut to fit the limit, and a hash of the seeds. The
// result is stored in clusters.
func Name(prefix string, limit int, seeds ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(seeds, "/")))
	suffix := fmt.Sprintf("%x", sum[:5])
	return prefix[:min(len(prefix), limit-len(suffix))] + suffix
}

// Metadata returns that of a child made from a template.
func Metadata(template *metav1.ObjectMeta, name string, controller metav1.OwnerReference) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name: name, Labels: maps.Clone(template.Labels), Annotations: maps.Clone(template.Annotations),
		Finalizers: slices.Clone(template.Finalizers), OwnerReferences: []metav1.OwnerReference{controller},
	}
}

// OldestFirst orders objects by creation time, then by name.
func OldestFirst[T plan.Object](a, b T) int {
	return cmp.Or(a.GetCreationTimestamp().Compare(b.GetCreationTimestamp().Time), cmp.Compare(a.GetName(), b.GetName()))
}

// Of returns the objects that match the query and that parent controls, oldest first.
func Of[T plan.Object](ctx context.Context, r plan.Reader, kind plan.Kind[T], parent plan.Object, q plan.Query) ([]T, error) {
	q.Owner = parent.GetUID()
	children, err := kind.List(ctx, r, q)
	children = slices.DeleteFunc(children, func(child T) bool { return !metav1.IsControlledBy(child, parent) })
	slices.SortFunc(children, OldestFirst)
	return children, err
}

// CachedJobs returns an operation's Jobs, oldest first. Anyone who may create a Job can
// name an owner, so only those count that are in the namespace where its Job belongs.
func CachedJobs(ctx context.Context, r plan.Reader, op *api.NodeOperation) ([]*batchv1.Job, error) {
	jobs, err := Of(ctx, r, kube.JobKind, op, plan.Query{})
	return slices.DeleteFunc(jobs, func(job *batchv1.Job) bool {
		return job.Namespace != op.Spec.JobTemplate.Metadata.Namespace && job.Namespace != op.Status.JobReference.Namespace
	}), err
}

// Jobs is [CachedJobs], but returns none only after a fresh read.
func Jobs(ctx context.Context, r plan.Reader, op *api.NodeOperation) ([]*batchv1.Job, error) {
	if jobs, err := CachedJobs(ctx, r, op); err != nil || len(jobs) > 0 {
		return jobs, err
	}
	ref := op.Status.JobReference
	if ref.Name == "" || ref.Namespace == "" {
		namespace := op.Spec.JobTemplate.Metadata.Namespace
		if namespace == "" {
			return nil, nil
		}
		return Of(ctx, r, kube.JobKind, op, plan.Query{Namespace: namespace, Fresh: true})
	}
	job, found, err := kube.JobKind.GetFresh(ctx, r, ref.Namespace, ref.Name)
	if found && (metav1.IsControlledBy(job, op) || job.UID == ref.UID) {
		return []*batchv1.Job{job}, nil
	}
	return nil, err
}
