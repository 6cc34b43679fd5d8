package workflow_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	batchv1 "k8s.io/api/batch/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/workflow"
)

func TestRunJob(t *testing.T) {
	job := func(name string, end batchv1.JobConditionType) *batchv1.Job {
		conditions := []batchv1.JobCondition{{Type: end, Status: corev1.ConditionTrue}}
		return &batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: name}, Status: batchv1.JobStatus{Conditions: conditions}}
	}
	leaving := job("backup", batchv1.JobComplete)
	leaving.DeletionTimestamp = &metav1.Time{}
	tests := map[string]struct {
		stored *batchv1.Job
		phase  workflow.Phase
		writes int
	}{
		"a missing Job is created":            {job("other", batchv1.JobComplete), workflow.PhaseRunning, 1},
		"an unfinished Job is awaited":        {job("backup", batchv1.JobSuspended), workflow.PhaseRunning, 0},
		"a Job being deleted is not believed": {leaving, workflow.PhaseRunning, 0},
		"a complete Job succeeds":             {job("backup", batchv1.JobComplete), workflow.PhaseSucceeded, 0},
		"a failed Job fails":                  {job("backup", batchv1.JobFailed), workflow.PhaseFailed, 0},
	}
	for name, tc := range tests {
		got := workflow.RunJob(&batchv1.Job{ObjectMeta: metav1.ObjectMeta{Name: "backup"}}, []*batchv1.Job{tc.stored})
		assert.Equal(t, tc.phase, got.Phase, name)
		assert.Len(t, got.Plan.Steps, tc.writes, name)
	}
}
