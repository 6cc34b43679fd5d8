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

const appArmor = corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix + "app"

func relabel(t *corev1.PodTemplateSpec) { t.Labels["tier"] = "b" }

func annotated(key, value string) templateEdit {
	return func(t *corev1.PodTemplateSpec) { t.Annotations = map[string]string{key: value} }
}

func envFrom(path string) templateEdit {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.InitContainers[0].Env = []corev1.EnvVar{{Name: "A", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}}}
	}
}

func labelsFile(subPath string) templateEdit {
	return func(t *corev1.PodTemplateSpec) {
		files := []corev1.DownwardAPIVolumeFile{{Path: "pod/labels", FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.labels"}}}
		t.Spec.Volumes = []corev1.Volume{{Name: "info", VolumeSource: corev1.VolumeSource{DownwardAPI: &corev1.DownwardAPIVolumeSource{Items: files}}}}
		t.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "info", MountPath: "/info", SubPath: subPath}}
	}
}

func memory(amount string) templateEdit {
	return func(t *corev1.PodTemplateSpec) {
		t.Spec.Containers[0].Resources.Limits["memory"] = resource.MustParse(amount)
	}
}

func runningSince(second int64) corev1.ContainerState {
	return corev1.ContainerState{Running: &corev1.ContainerStateRunning{StartedAt: metav1.Unix(second, 0)}}
}

func runningPod() *corev1.Pod {
	t := template()
	return &corev1.Pod{ObjectMeta: t.ObjectMeta, Spec: t.Spec, Status: corev1.PodStatus{ContainerStatuses: []corev1.ContainerStatus{
		{Name: "app", Image: "docker.io/library/app:1", ImageID: "app@1", ContainerID: "c1", State: runningSince(0)},
		{Name: "log", Image: "docker.io/library/log:1", ImageID: "log@1", ContainerID: "c2", State: runningSince(0)},
	}}}
}

func TestPlanInPlace(t *testing.T) {
	tests := map[string]struct {
		before, edit templateEdit
		wantBlockers []string
	}{
		"an image":                {edit: appImage("app:2")},
		"metadata":                {edit: func(t *corev1.PodTemplateSpec) { t.Labels, t.Annotations = nil, map[string]string{"a": "b"} }},
		"a respelled quantity":    {edit: memory("1073741824")},
		"empty for missing":       {edit: func(t *corev1.PodTemplateSpec) { t.Spec.SecurityContext = &corev1.PodSecurityContext{} }},
		"resources":               {edit: memory("2Gi"), wantBlockers: []string{"spec.containers[0].resources.limits"}},
		"an init container image": {edit: func(t *corev1.PodTemplateSpec) { t.Spec.InitContainers[0].Image = "setup:2" }, wantBlockers: []string{"spec.initContainers[0].image"}},
		"a native sidecar's image": {
			before: func(t *corev1.PodTemplateSpec) {
				t.Spec.InitContainers[0].RestartPolicy = ptr.To(corev1.ContainerRestartPolicyAlways)
			},
			edit: func(t *corev1.PodTemplateSpec) { t.Spec.InitContainers[0].Image = "setup:2" }, wantBlockers: []string{"spec.initContainers[0].image"},
		},
		"an AppArmor annotation comes":   {edit: annotated(appArmor, "unconfined"), wantBlockers: []string{"metadata.annotations['" + appArmor + "']"}},
		"an AppArmor annotation goes":    {before: annotated(appArmor, ""), edit: func(t *corev1.PodTemplateSpec) { t.Annotations = nil }, wantBlockers: []string{"metadata.annotations['" + appArmor + "']"}},
		"an AppArmor annotation stays":   {before: annotated(appArmor, "unconfined"), edit: appImage("app:2")},
		"the mirror pod annotation":      {edit: annotated(corev1.MirrorPodAnnotationKey, "x"), wantBlockers: []string{"metadata.annotations['kubernetes.io/config.mirror']"}},
		"a label that env reads":         {before: envFrom("metadata.labels['tier']"), edit: relabel, wantBlockers: []string{"metadata.labels['tier']"}},
		"an annotation that env reads":   {before: envFrom("metadata.annotations['mode']"), edit: annotated("mode", "b"), wantBlockers: []string{"metadata.annotations['mode']"}},
		"env reads another key":          {before: envFrom("metadata.annotations['tier']"), edit: relabel},
		"a label in a file that follows": {before: labelsFile(""), edit: relabel},
		"a label in a file by subPath":   {before: labelsFile("pod"), edit: relabel, wantBlockers: []string{"metadata.labels['tier']"}},
		"subPath leads to another file":  {before: labelsFile("po"), edit: relabel},
		"a finalizer":                    {edit: func(t *corev1.PodTemplateSpec) { t.Finalizers = []string{"a/b"} }, wantBlockers: []string{"metadata.finalizers"}},
		"a container fewer":              {edit: func(t *corev1.PodTemplateSpec) { t.Spec.Containers = t.Spec.Containers[:1] }, wantBlockers: []string{"spec.containers"}},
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
			from := template()
			if tc.before != nil {
				tc.before(from)
			}
			to := from.DeepCopy()
			tc.edit(to)
			change := rollout.PlanInPlace(from, to)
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
		kusion.LastPodStatusAnnotationKey: `{"containerStates":{"app":{"latestImage":"app:2","lastImage":"app:1","lastImageID":"app@1","lastContainerID":"c1"}}}`,
	}
	got := rollout.PlanInPlace(template(), to).Apply(live)
	assert.Equal(t, want, got)
	assert.Empty(t, rollout.FinishInPlace(got).Annotations)
}

func TestInPlaceProgress(t *testing.T) {
	type path = []*corev1.PodTemplateSpec
	type events = []func(*corev1.Pod)
	v1, v2, v3 := template(), template(appImage("app:2")), template(appImage("app:3"))
	recorded := func(state string) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.Annotations[kusion.LastPodStatusAnnotationKey] = `{"containerStates":{` + state + `}}`
		}
	}
	app := func(p *corev1.Pod) *corev1.ContainerStatus { return &p.Status.ContainerStatuses[0] }
	started := func(p *corev1.Pod) { app(p).ContainerID, app(p).State = "c3", runningSince(20) }
	stopped := func(p *corev1.Pod) {
		app(p).State = corev1.ContainerState{Waiting: &corev1.ContainerStateWaiting{Reason: "ErrImagePull"}}
	}
	exited := func(p *corev1.Pod) {
		app(p).State = corev1.ContainerState{Terminated: &corev1.ContainerStateTerminated{}}
	}
	rewritten := func(image string) func(*corev1.Pod) {
		return func(p *corev1.Pod) { p.Spec.Containers[0].Image = image }
	}
	observed := func(byKubelet, inStatus int64) func(*corev1.Pod) {
		return func(p *corev1.Pod) {
			p.Generation, p.Status.ObservedGeneration = 3, inStatus
			p.Status.Conditions = []corev1.PodCondition{{Type: corev1.ContainersReady, ObservedGeneration: byKubelet}}
		}
	}
	closed := func(p *corev1.Pod) {
		p.Status.Conditions = []corev1.PodCondition{{Type: kusion.ReadinessGatePodServiceReady, Status: corev1.ConditionFalse, LastTransitionTime: metav1.Unix(10, 0)}}
	}
	formatOne := recorded(`"app":{"latestImage":"app:2","lastImageID":"app@1","lastContainerID":"c1"}`)
	kuperator := recorded(`"app":{"latestImage":"app:2","lastImageID":"app@1"},"log":{"latestImage":"log:1"}`)
	tests := map[string]struct {
		path    path
		then    events
		pending bool
	}{
		"only the changed container is awaited":           {path: path{v2}, pending: true},
		"a change of metadata is done at once":            {path: path{template(relabel)}},
		"a later change keeps waiting for an earlier one": {path: path{v2, template(appImage("app:2"), relabel)}, pending: true},
		"a new container, with the same digest and tag":   {path: path{v2}, then: events{started}},
		"status.image names the new tag of the digest":    {path: path{v2}, then: events{func(p *corev1.Pod) { app(p).Image = "app:2" }}, pending: true},
		"the image cannot be pulled":                      {path: path{v2}, then: events{stopped}, pending: true},
		"the kubelet has lost the container":              {path: path{v2}, then: events{stopped, func(p *corev1.Pod) { app(p).ContainerID = "" }}, pending: true},
		"an exited container that will run again":         {path: path{v2}, then: events{exited}, pending: true},
		"one that will not":                               {path: path{v2}, then: events{exited, func(p *corev1.Pod) { p.Spec.RestartPolicy = corev1.RestartPolicyOnFailure }}},

		"undone before the container was stopped":     {path: path{v2, v1}},
		"undone after two changes":                    {path: path{v2, v3, v1}},
		"undone after it was stopped":                 {path: path{v2, v1}, then: events{stopped}, pending: true},
		"and then started":                            {path: path{v2, v1}, then: events{stopped, started}},
		"undone while the kubelet may be stopping it": {path: path{v2, v1}, then: events{observed(2, 2)}, pending: true},
		"a new container may be the earlier change's": {path: path{v2, v3}, then: events{started, observed(2, 2)}, pending: true},
		"the kubelet has seen the undoing":            {path: path{v2, v1}, then: events{observed(3, 3)}},
		"only the scheduler reports generations":      {path: path{v2}, then: events{started, observed(0, 1)}},

		"admission rewrote the image":             {path: path{v2}, then: events{rewritten("mirror/app:2")}, pending: true},
		"and the container started":               {path: path{v2}, then: events{rewritten("mirror/app:2"), started}},
		"admission put the running image back":    {path: path{v2}, then: events{rewritten("app:1")}},
		"an unreadable record":                    {path: path{v2}, then: events{recorded("{")}},
		"format 1, not started":                   {path: path{v2}, then: events{formatOne}, pending: true},
		"format 1, started":                       {path: path{v2}, then: events{formatOne, started}},
		"format 1, undone before it was stopped":  {path: path{v2, v1}, then: events{recorded(`"app":{"latestImage":"app:1","lastImageID":"app@1","lastContainerID":"c1"}`)}},
		"Kuperator's, with an unchanged sibling":  {path: path{v2}, then: events{kuperator, closed}, pending: true},
		"Kuperator's, another digest":             {path: path{v2}, then: events{kuperator, func(p *corev1.Pod) { app(p).ImageID = "app@2" }}},
		"Kuperator's, started on the same digest": {path: path{v2}, then: events{kuperator, closed, started}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			pod, from := runningPod(), v1
			for _, to := range tc.path {
				pod, from = rollout.PlanInPlace(from, to).Apply(pod), to
			}
			for _, event := range tc.then {
				event(pod)
			}
			applied, pending := rollout.InPlaceProgress(pod)
			assert.True(t, applied)
			if tc.pending {
				assert.Equal(t, []string{"app"}, pending)
			} else {
				assert.Empty(t, pending)
			}
		})
	}
	applied, _ := rollout.InPlaceProgress(runningPod())
	assert.False(t, applied)
}
