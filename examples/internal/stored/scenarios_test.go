package stored

import (
	"context"
	"errors"
	"net/http"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/edge"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
	"github.com/kubeplan/kubeplan/workflow/application"
	"github.com/kubeplan/kubeplan/workflow/cue"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const longJobName = "bounce-with-a-name-that-is-too-long-for-a-label-or-for-the-key-of-one"

// scenarios stop in mid-work, where the records are. Golden files of released formats
// go with them, so neither a scenario's name nor its files may change: add another.
var scenarios = []scenario{
	{
		name: "collaset-updating",
		effects: []string{
			"1s: restart Pod shop/db-g6nzm",
			"1s: delete Pod shop/web-nx245",
			"1s: create Pod shop/queue-with-a-name-so-long-that-those-of-its-pods-must-be-shor-0",
			"1s: delete ResourceContext shop/cache",
		},
		ends: map[string]string{
			"CollaSet shop/db .status.updatedAvailableReplicas":  "2",
			"CollaSet shop/web .status.updatedAvailableReplicas": "1",
		},
	},
	{
		name:       "collaset-refused",
		held:       refuseBannedAndSuccessors,
		stopsAfter: time.Second,
		effects:    []string{"1s: restart Pod shop/web-0", "1s: create Pod shop/queue-0"},
		ends: map[string]string{
			"CollaSet shop/web .status.updatedAvailableReplicas":            "1",
			"ResourceContext shop/web .spec.contexts[0].data.RefusedUpdate": "",
			"ResourceContext shop/queue .spec.contexts[0].data.PodUnseen":   "",
		},
	},
	{
		name:    "own-planner-applied",
		planner: servicePlanner{},
		ends:    map[string]string{"Service shop/db .metadata.labels.tier": "", "Service shop/db .metadata.labels.team": "data"},
	},
	{
		name:       "own-set-under-way",
		planner:    databasePlanner{},
		stopsAfter: time.Second,
		effects:    []string{"1s: delete Pod shop/restarting-0", "9s: delete Pod shop/moving-0", "59m59s: delete Pod shop/soaking-0"},
		ends: map[string]string{
			"Database shop/soaking .status.rollout.updatedReplicas":    "2",
			"Database shop/undone .status.rollout.progress.rolledBack": "",
			"Database shop/leaving .status.rollout.leaving":            "",
			"Database shop/joining .status.rollout.readyReplicas":      "2",
		},
	},
	{
		name:       "own-set-growing",
		planner:    databasePlanner{},
		held:       refuseLargerSets,
		stopsAfter: time.Second,
		effects:    []string{"1s: create StatefulSet shop/db"},
		ends: map[string]string{
			"PersistentVolumeClaim shop/data-db-0 .metadata.ownerReferences[0].kind": "StatefulSet",
			"PersistentVolumeClaim shop/data-db-0 .metadata.ownerReferences[1].kind": "",
			"Pod shop/db-0 .metadata.annotations.kubeplan.io/owned-for":              "",
		},
	},
	{
		name:    "drain-surging",
		planner: operation.Planner{Surge: true},
		effects: []string{"1s: evict Pod shop/web-1", "1s: create Job shop/patch"},
		ends:    map[string]string{"NodeOperation patch .status.phase": "Completed"},
	},
	{
		name:       "collaset-resizing",
		held:       refuseResizeOf("web-0"),
		stopsAfter: time.Second,
		ends: map[string]string{
			"CollaSet shop/web .status.updatedAvailableReplicas":                 "1",
			"CollaSet shop/db .status.updatedAvailableReplicas":                  "1",
			"Pod shop/web-0 .status.containerStatuses[0].resources.requests.cpu": "200m",
			"Pod shop/db-0 .status.containerStatuses[0].resources.requests.cpu":  "3",
			"Pod shop/db-0 .status.containerStatuses[0].restartCount":            "1",
		},
	},
	{
		name:    "decoration-half-done",
		effects: []string{"1s: restart Pod shop/cart-0"},
		ends: map[string]string{
			"PodDecoration shop/logs .status.updatedPods": "2",
		},
	},
	{
		name:    "partition-over-sets",
		effects: []string{"1s: restart Pod shop/web-0"},
		ends: map[string]string{
			"PodDecoration shop/logs .status.updatedPods": "2",
		},
	},
	{
		name:    "jobs-under-way",
		effects: []string{"1s: delete Pod shop/cart-1"},
		ends: map[string]string{
			"OperationJob shop/" + longJobName + " .status.progress": "Succeeded",
			"OperationJob shop/swap .status.progress":                "Failed",
		},
	},
	{
		name:       "webhook-task",
		held:       approver(plan.Answer{StatusCode: http.StatusBadGateway}),
		lifted:     approver(plan.Answer{StatusCode: http.StatusOK, Body: []byte(`{"success":true,"finished":true}`)}),
		stopsAfter: 7 * time.Second,
		effects: []string{
			"3s: GET https://approver.example/task?task-id=7",
			"3s: delete Pod shop/web-1",
			"3s: POST https://approver.example/check",
			"8s: GET https://approver.example/task?task-id=7",
			"8s: delete Pod shop/web-0",
		},
	},
	{
		name: "drain-under-way",
		planner: operation.Planner{Drain: nodeops.DrainOptions{
			Replace: func(pod *corev1.Pod) bool { return pod.Labels["app"] == "single" },
		}},
		held:       refuseEvictionOf("guarded"),
		stopsAfter: 20 * time.Second,
		effects: []string{
			"1s: delete Pod shop/single-0",
			"25s: evict Pod shop/guarded",
			"25s: create Job ops/nodeops-patch-a-73ca4a5939",
		},
		ends: map[string]string{
			"NodeOperation patch-a .status.phase": "Completed",
			"Node node-a .spec.taints[0].key":     "",
		},
	},
	{
		name:       "node-job-unreleased",
		held:       refuseToPatchJobs,
		stopsAfter: time.Minute,
		ends: map[string]string{
			"NodeOperation patch-a .status.phase":                        "Completed",
			"Job ops/nodeops-patch-a-73ca4a5939 .metadata.finalizers[0]": "",
		},
	},
	{
		name: "remediation-uncured",
		ends: map[string]string{
			"NodeRemediation deadlock-node-a-fdee05821b .status.nodeStatus": "OK",
			"Node node-a .spec.taints[0].key":                               "",
		},
	},
	{
		name: "karmada",
		ends: map[string]string{
			"east: ConfigMap shop/settings .data.BANNER": "",
			"east: ConfigMap shop/settings .data.THEME":  "dark",
		},
	},
	{
		name: "karmada-v0.2.0",
		ends: map[string]string{
			"east: ConfigMap shop/settings .data.BANNER": "",
			"east: ConfigMap shop/settings .data.THEME":  "dark",
		},
	},
	{
		name:    "room-reserved",
		effects: []string{"1s: create Work karmada-es-east/api-84bb5b647b", "1s: create Deployment shop/api in cluster east"},
		ends:    map[string]string{"east: Deployment shop/api .spec.replicas": "6"},
	},
	{
		name:       "manifests",
		held:       refuseToPatchJobs,
		stopsAfter: time.Second,
		effects: []string{
			"1s: create Work karmada-es-east/data-f4f7c8b4",
			"1s: delete Namespace scratch in cluster east",
		},
		ends: map[string]string{
			"Job shop/migrate .metadata.finalizers[0]":                                  "",
			"east: PersistentVolumeClaim shop/data .metadata.labels.karmada.io/managed": "true",
		},
	},
	{
		name:       "moves-under-way",
		held:       keepEastsObjects,
		lifted:     func(options *plantest.Options) { options.FailImage = "broken" },
		stopsAfter: time.Second,
		effects: []string{
			"1s: delete Deployment shop/lock in cluster east",
			"1s: create Work karmada-es-west/lock-d988768fc",
			"1s: create Deployment shop/lock in cluster west",
			"1s: delete Work karmada-es-east/web-56d6c779bb",
			"1s: delete Deployment shop/web in cluster east",
		},
		ends: map[string]string{
			"ResourceBinding shop/web-deployment .spec.gracefulEvictionTasks[0].fromCluster":  "",
			"ResourceBinding shop/web-deployment .metadata.annotations.kubeplan.io/unhealthy": "",
			"west: Deployment shop/api .spec.template.spec.containers[0].image":               "registry.example.com/shop/api:mended",
		},
	},
	{
		name:    "edge-selectors",
		planner: edge.ApplicationPlanner{AllowClusterScoped: true},
		effects: []string{"1s: delete Deployment shop/till-harbour"},
	},
	{
		name:       "workflow-under-way",
		stopsAfter: 70 * time.Second,
		effects: []string{
			"1s: create Deployment shop/mailer",
			"50s: create ResourceTracker front-v1-shop",
		},
		ends: map[string]string{
			"Application shop/front .status.status":                            "running",
			"Application shop/store .status.status":                            "running",
			"Deployment shop/db .spec.template.spec.containers[0].args[0]":     "store",
			"Deployment shop/mailer .spec.template.spec.containers[0].args[0]": "db",
		},
	},
	{
		name: "step-template",
		held: approver(plan.Answer{}),
		effects: []string{
			"1s: create ConfigMap shop/final",
			"1s: delete Secret shop/workflow-store-secrets",
		},
		ends: map[string]string{
			"Application shop/store .status.status": "running",
			"ConfigMap shop/final .data.answer":     `{"success":true,"poll":true,"taskId":"7"}`,
		},
	},
	{
		name: "workflow-paused",
		effects: []string{
			"19h0m1s: create ResourceTracker store-v1-shop",
			"19h0m1s: create ConfigMap shop/soaked",
		},
		ends: map[string]string{
			"Application shop/store .status.workflow.pauseTime": "",
			"Application shop/store .status.status":             "running",
		},
	},
	{
		name:    "secret-and-heavy-template",
		planner: application.Planner{CUE: smallMemory{cue.New()}},
		effects: []string{
			"1s: create ControllerRevision shop/filler-v2",
			"1s: create ApplicationRevision shop/heavy-v2",
			"1s: create ResourceTracker heavy-v2-shop",
			"1s: create ConfigMap shop/filler",
		},
		ends: map[string]string{
			"Secret shop/login .data.password": "c2VzYW1l",
		},
	},
	{
		name: "batches-half-done",
		effects: []string{
			"1s: delete Deployment shop/web-v1",
			"1s: delete ResourceTracker store-v1-shop",
		},
		ends: map[string]string{
			"Deployment shop/web-v2 .spec.replicas":               "4",
			"Application shop/store .status.rollout.rollingState": "rolloutSucceed",
		},
	},
}

// approver starts a task for every request, and gives each poll this answer.
func approver(poll plan.Answer) func(*plantest.Options) {
	return func(options *plantest.Options) {
		options.Caller = plan.CallerFunc(func(_ context.Context, call plan.Call) (plan.Answer, error) {
			if call.Method == http.MethodGet {
				return poll, nil
			}
			return plan.Answer{StatusCode: http.StatusOK, Body: []byte(`{"success":true,"poll":true,"taskId":"7"}`)}, nil
		})
	}
}

// refuseEvictionOf plays an admission webhook.
func refuseResizeOf(pod string) func(*plantest.Options) {
	return func(o *plantest.Options) {
		o.Intercept = func(_ string, step plan.Step) error {
			if step.Subresource == "resize" && step.Ref.Name == pod {
				return apierrors.NewForbidden(corev1.Resource("pods"), pod, errors.New("exceeded quota"))
			}
			return nil
		}
	}
}

func refuseEvictionOf(pod string) func(*plantest.Options) {
	return func(options *plantest.Options) {
		options.Intercept = func(_ string, step plan.Step) error {
			if step.Verb == plan.Evict && step.Ref.Name == pod {
				return apierrors.NewForbidden(corev1.Resource("pods"), pod, errors.New("not now"))
			}
			return nil
		}
	}
}

// refuseBannedAndSuccessors plays an admission webhook.
func refuseBannedAndSuccessors(options *plantest.Options) {
	options.Intercept = func(_ string, step plan.Step) error {
		pod, ok := step.After.(*corev1.Pod)
		if ok && (pod.Spec.Containers[0].Image == "example.com/banned" || step.Verb == plan.Create && pod.Labels[kusion.PodCompletingLabel] != "") {
			return apierrors.NewForbidden(corev1.Resource("pods"), pod.Name, errors.New("not now"))
		}
		return nil
	}
}

// keepEastsObjects plays a member that deletes nothing, and an image that never turns ready.
func keepEastsObjects(options *plantest.Options) {
	options.FailImage = "broken"
	options.Intercept = func(_ string, step plan.Step) error {
		if step.Verb == plan.Delete && step.Ref.Cluster == "east" {
			return apierrors.NewBadRequest("not now")
		}
		return nil
	}
}

// refuseToPatchJobs keeps our finalizers on Jobs.
func refuseToPatchJobs(options *plantest.Options) {
	options.Intercept = func(_ string, step plan.Step) error {
		if step.Verb == plan.Patch && step.Ref.GVK.Kind == "Job" {
			return apierrors.NewBadRequest("not now")
		}
		return nil
	}
}

// smallMemory plays a worker in which a template with the property "huge" runs out of memory.
type smallMemory struct{ application.Evaluator }

func (s smallMemory) EvaluateTemplate(template render.Template) (render.Evaluation, error) {
	if template.Parameter["huge"] == true {
		return render.Evaluation{}, render.ErrLimitExceeded
	}
	return s.Evaluator.EvaluateTemplate(template)
}
