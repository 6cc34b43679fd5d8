package snippets

import (
	"context"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	ctrlmanager "sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/lifecycle/operationjob"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/transition"
	"github.com/kubeplan/kubeplan/types/kube"
)

// rollout.md
func _(members []rollout.Member) {
	selection, err := rollout.Select(rollout.SelectInput{
		Members:   members,
		Revision:  "v2",
		Partition: intstr.FromInt(1),
		Pace:      rollout.Pace{MaxUnavailable: ptr.To(intstr.FromString("25%")), OneGroupAtATime: true},
	})
	use(selection, err)
}

// rollout.md
func _(members []rollout.Member, stored rollout.Progress, now time.Time, errorRate func([]rollout.Member) rollout.CheckResult) {
	staged, err := rollout.AdvanceStages(rollout.StagesInput{
		Members: members, Revision: "v2", Progress: stored, Now: now,
		Stages: []rollout.Stage{{Members: intstr.FromInt32(1), Soak: time.Hour, Check: errorRate}},
	})
	use(staged, err)
}

// rollout.md
func _(p plan.Plan, selection rollout.Selection, podRef func(string) plan.Ref, db, after *database, now time.Time) {
	p.Waiting = append(p.Waiting, selection.Waits(podRef)...)
	after.Status.Conditions = rollout.Conditions(rollout.ConditionsInput{
		Conditions: db.Status.Conditions, Generation: db.Generation, Plan: p, Now: now,
	})
}

// resize.md
func _(p *plan.Plan, pod *corev1.Pod, oldTemplate, newTemplate *corev1.PodTemplateSpec, newRevision string, now time.Time) {
	resize := rollout.PlanResize(pod, oldTemplate, newTemplate)
	if resize.Possible() && len(resize.Restarts) == 0 {
		after := resize.Record(pod.DeepCopy(), now)
		after.Labels[appsv1.ControllerRevisionHashLabelKey] = newRevision
		p.Add(kube.PodKind.Patch(pod, after))
	}
}

// resize.md
func _(p *plan.Plan, pod *corev1.Pod, req plan.Request, now time.Time) {
	progress := rollout.AdvanceResize(rollout.ResizeInput{Pod: pod, Now: now, Previous: req.Previous})
	if progress.Next != nil {
		p.Add(kube.PodKind.Patch(pod, progress.Next).On(progress.Subresource))
	}
	p.WakeBy(progress.WakeAt)
}

// resize.md
func _(p *plan.Plan, claim *corev1.PersistentVolumeClaim, size resource.Quantity, storageClasses []*storagev1.StorageClass) {
	growth := rollout.PlanClaimGrowth(rollout.ClaimGrowthInput{Claim: claim, Size: size, Classes: storageClasses})
	if growth.Next != nil {
		p.Add(kube.PersistentVolumeClaimKind.Patch(claim, growth.Next))
	}
}

// lifecycle.md
func _(mgr ctrlmanager.Manager) {
	hook := driver.PodHook{Admit: lifecycle.Admit, GuardDelete: lifecycle.GuardDelete, Writer: driver.Connect(mgr.GetClient(), driver.Options{})}
	mgr.GetWebhookServer().Register("/mutate-pod", &webhook.Admission{Handler: hook})
}

// operationjob.md
func _() {
	reload := operationjob.ActionFunc(func(_ context.Context, _ plan.Reader, t operationjob.ActionInput) (operationjob.ActionResult, error) {
		pod := t.Pod.DeepCopy()
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "example.com/reload", t.Job.Name)
		return operationjob.ActionResult{State: operationjob.Done, Pod: pod}, nil
	})
	planner := operationjob.Planner{Actions: map[string]operationjob.Action{"Reload": reload}}
	use(planner)
}

// transition.md
func _(members []transition.Member, now time.Time) {
	one := intstr.FromInt32(1)
	evaluation, err := transition.Evaluate(transition.EvaluateInput{
		Members: members,
		Rules: []transition.Rule{
			{Name: "one-a-zone", Budget: &transition.Budget{MaxUnavailable: &one, PerLabel: "zone"}},
			{Name: "at-night", Windows: []transition.Window{{Start: 2 * time.Hour, Length: 3 * time.Hour}}},
		},
		Now: now,
	})
	use(evaluation, err)
}

// transition-webhooks.md
func _() {
	options := driver.Options{Caller: driver.HTTPCaller{Hosts: []string{"approver.example", "*.checks.svc:8443"}}}
	use(options)
}
