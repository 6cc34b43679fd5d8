package rollout_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type templateEdit func(*corev1.PodTemplateSpec)

func template(edits ...templateEdit) *corev1.PodTemplateSpec {
	t := &corev1.PodTemplateSpec{
		ObjectMeta: metav1.ObjectMeta{Labels: map[string]string{"app": "web", "tier": "a"}},
		Spec: corev1.PodSpec{
			InitContainers: []corev1.Container{{Name: "setup", Image: "setup:1"}},
			Containers: []corev1.Container{
				{Name: "app", Image: "app:1", Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{"memory": resource.MustParse("1Gi")}}},
				{Name: "log", Image: "log:1"},
			},
		},
	}
	for _, edit := range edits {
		edit(t)
	}
	return t
}

func appImage(image string) templateEdit {
	return func(t *corev1.PodTemplateSpec) { t.Spec.Containers[0].Image = image }
}

func memory(amount string) templateEdit {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.Containers[0].Resources.Limits["memory"] = resource.MustParse(amount)
	}
}

func runningPod() *corev1.Pod {
	t := template()
	return &corev1.Pod{ObjectMeta: t.ObjectMeta, Spec: t.Spec, Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
		{Name: "app", Image: "docker.io/library/app:1", ImageID: "app@1", ContainerID: "c1"},
		{Name: "log", Image: "docker.io/library/log:1", ImageID: "log@1", ContainerID: "c2"},
	}}}
}

func TestPlanInPlace(t *testing.T) {
	tests := map[string]struct {
		edit         templateEdit
		wantBlockers []string
	}{
		"an image":                {edit: appImage("app:2")},
		"metadata":                {edit: func(t *corev1.PodTemplateSpec) { t.Labels, t.Annotations = nil, map[string]string{"a": "b"} }},
		"a respelled quantity":    {edit: memory("1073741824")},
		"empty for missing":       {edit: func(t *corev1.PodTemplateSpec) { t.Spec.SecurityContext = &corev1.PodSecurityContext{} }},
		"resources":               {edit: memory("2Gi"), wantBlockers: []string{"spec.containers[0].resources.limits"}},
		"an init container image": {edit: func(t *corev1.PodTemplateSpec) { t.Spec.InitContainers[0].Image = "setup:2" }, wantBlockers: []string{"spec.initContainers[0].image"}},
		"a finalizer":             {edit: func(t *corev1.PodTemplateSpec) { t.Finalizers = []string{"a/b"} }, wantBlockers: []string{"metadata.finalizers"}},
		"a container fewer":       {edit: func(t *corev1.PodTemplateSpec) { t.Spec.Containers = t.Spec.Containers[:1] }, wantBlockers: []string{"spec.containers"}},
		"false for missing": {
			edit:         func(t *corev1.PodTemplateSpec) { t.Spec.AutomountServiceAccountToken = ptr.To(false) },
			wantBlockers: []string{"spec.automountServiceAccountToken"},
		},
		"every field is named": {
			edit: func(t *corev1.PodTemplateSpec) {
				t.Spec.Containers[1].Env, t.Spec.NodeName = []corev1.EnvVar{{Name: "A"}}, "node"
			},
			wantBlockers: []string{"spec.containers[1].env", "spec.nodeName"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			change := rollout.PlanInPlace(template(), template(tc.edit))
			assert.Equal(t, tc.wantBlockers, change.Blockers)
			pod := runningPod()
			assert.Equal(t, tc.wantBlockers == nil, change.Apply(pod) != pod, "a patch is built only if possible")
			assert.Equal(t, runningPod(), pod, "the input is unchanged")
		})
	}
}

func TestInPlaceApply(t *testing.T) {
	live := runningPod()
	live.Labels["theirs"] = "x"
	live.Spec.Containers = append([]corev1.Container{{Name: "injected", Image: "mesh:1"}}, live.Spec.Containers...)
	to := template(appImage("app:2"), func(t *corev1.PodTemplateSpec) { t.Labels = map[string]string{"app": "web", "new": "y"} })

	want := live.DeepCopy()
	want.Labels = map[string]string{"app": "web", "new": "y", "theirs": "x"}
	want.Spec.Containers[1].Image = "app:2"
	want.Annotations = map[string]string{
		kusion.LastPodStatusAnnotationKey: `{"containerStates":{"app":{"latestImage":"app:2","lastImageID":"app@1","lastContainerID":"c1"}}}`,
	}
	got := rollout.PlanInPlace(template(), to).Apply(live)
	assert.Equal(t, want, got)
	assert.Empty(t, rollout.FinishInPlace(got).Annotations)
}

func TestInPlaceProgress(t *testing.T) {
	v1, v2 := template(), template(appImage("app:2"))
	relabel := func(t *corev1.PodTemplateSpec) { t.Labels["tier"] = "b" }
	recorded := func(text string) func(*corev1.Pod) {
		return func(p *corev1.Pod) { p.Annotations[kusion.LastPodStatusAnnotationKey] = text }
	}
	tests := map[string]struct {
		path        []*corev1.PodTemplateSpec
		then        func(*corev1.Pod)
		wantPending []string
	}{
		"only the changed container is awaited": {path: []*corev1.PodTemplateSpec{v2}, wantPending: []string{"app"}},
		"a change of metadata is done at once":  {path: []*corev1.PodTemplateSpec{template(relabel)}},
		"undoing an image that never pulled":    {path: []*corev1.PodTemplateSpec{v2, v1}},
		"a later change keeps waiting for an earlier one": {
			path: []*corev1.PodTemplateSpec{v2, template(appImage("app:2"), relabel)}, wantPending: []string{"app"},
		},
		"another image ID":               {path: []*corev1.PodTemplateSpec{v2}, then: func(p *corev1.Pod) { p.Status.ContainerStatuses[0].ImageID = "app@2" }},
		"a new tag with the same digest": {path: []*corev1.PodTemplateSpec{v2}, then: func(p *corev1.Pod) { p.Status.ContainerStatuses[0].ContainerID = "c3" }},
		"the new image, spelled in full": {path: []*corev1.PodTemplateSpec{v2}, then: func(p *corev1.Pod) { p.Status.ContainerStatuses[0].Image = "docker.io/library/app:2" }},
		"someone set yet another image":  {path: []*corev1.PodTemplateSpec{v2}, then: func(p *corev1.Pod) { p.Spec.Containers[0].Image = "app:3" }},
		"an unreadable record":           {path: []*corev1.PodTemplateSpec{v2}, then: recorded("{")},
		"an empty image ID is not another": {
			path: []*corev1.PodTemplateSpec{v2}, then: func(p *corev1.Pod) { p.Status.ContainerStatuses[0].ImageID = "" }, wantPending: []string{"app"},
		},
		"a record without container IDs that lists an unchanged sibling": {
			path:        []*corev1.PodTemplateSpec{v2},
			then:        recorded(`{"containerStates":{"app":{"latestImage":"app:2","lastImageID":"app@1"},"log":{"latestImage":"log:1"}}}`),
			wantPending: []string{"app"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pod, from := runningPod(), v1
			for _, to := range tc.path {
				pod, from = rollout.PlanInPlace(from, to).Apply(pod), to
			}
			if tc.then != nil {
				tc.then(pod)
			}
			applied, pending := rollout.InPlaceProgress(pod)
			assert.True(t, applied)
			assert.Equal(t, tc.wantPending, pending)
		})
	}
	applied, _ := rollout.InPlaceProgress(runningPod())
	assert.False(t, applied)
}
