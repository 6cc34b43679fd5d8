package lifecycle_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// testPodUpdates sends each update to a real API server and to the one in memory.
func testPodUpdates(t *testing.T, cp *controlplane.ControlPlane) {
	const appArmor = corev1.DeprecatedAppArmorBetaContainerAnnotationKeyPrefix
	type change = func(*corev1.Pod)
	annotate := func(key, value string) change { return func(p *corev1.Pod) { p.Annotations[key] = value } }
	image := func(text string) change { return func(p *corev1.Pod) { p.Spec.Containers[0].Image = text } }
	tests := map[string]struct {
		change   change
		accepted bool
	}{
		"an annotation":              {annotate("Example.com/note", "any text"), true},
		"a malformed annotation key": {annotate("bad key", "x"), false},
		"too many annotations":       {annotate("big", strings.Repeat("x", 256<<10)), false},
		"a malformed label value":    {func(p *corev1.Pod) { p.Labels["a"] = "b c" }, false},
		"AppArmor is added":          {annotate(appArmor+"setup", "runtime/default"), false},
		"AppArmor is changed":        {annotate(appArmor+"app", "unconfined"), false},
		"AppArmor is removed":        {func(p *corev1.Pod) { delete(p.Annotations, appArmor+"app") }, false},
		"the mirror annotation":      {annotate(corev1.MirrorPodAnnotationKey, "x"), false},
		"a deletion cost":            {annotate(corev1.PodDeletionCost, "-5"), true},
		"a deletion cost with a +":   {annotate(corev1.PodDeletionCost, "+5"), false},
		"a deletion cost in words":   {annotate(corev1.PodDeletionCost, "high"), false},
		"an image":                   {image("app:2"), true},
		"an init container's image":  {func(p *corev1.Pod) { p.Spec.InitContainers[0].Image = "setup:2" }, true},
		"no image":                   {image(""), false},
		"an image with a space":      {image("app:2 "), false},
		"an argument":                {func(p *corev1.Pod) { p.Spec.Containers[0].Args = []string{"-v"} }, false},
		"the grace period":           {func(p *corev1.Pod) { p.Spec.TerminationGracePeriodSeconds = ptr.To[int64](5) }, false},
		"a toleration is added":      {func(p *corev1.Pod) { p.Spec.Tolerations = append(p.Spec.Tolerations, corev1.Toleration{Key: "b"}) }, true},
		"a toleration is removed":    {func(p *corev1.Pod) { p.Spec.Tolerations = p.Spec.Tolerations[1:] }, false},
		"the deadline is lowered":    {func(p *corev1.Pod) { p.Spec.ActiveDeadlineSeconds = ptr.To[int64](500) }, true},
		"the deadline is raised":     {func(p *corev1.Pod) { p.Spec.ActiveDeadlineSeconds = ptr.To[int64](700) }, false},
		"a scheduling gate is added": {func(p *corev1.Pod) { p.Spec.SchedulingGates = []corev1.PodSchedulingGate{{Name: "a"}} }, false},
	}
	s, pod := newSpace(t, cp, nil), &corev1.Pod{}
	s.create(pod, `{metadata: {name: web, labels: {app: web}, annotations: {`+appArmor+`app: runtime/default}},
  spec: {activeDeadlineSeconds: 600, tolerations: [{key: a, operator: Exists}],
    initContainers: [{name: setup, image: "setup:1"}], containers: [{name: app, image: "app:1"}]}}`)
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			inMemory := plantest.New(plantest.Options{})
			require.NoError(t, inMemory.Load(pod))
			before := plantest.Get(inMemory, kube.PodKind, s.name, "web")
			after := before.DeepCopy()
			tc.change(after)
			for server, err := range map[string]error{
				"plantest":       inMemory.Write(t.Context(), kube.PodKind.Patch(before, after).Because("Test", "change it")).Err,
				"kube-apiserver": s.Patch(t.Context(), after.DeepCopy(), client.MergeFrom(before), client.DryRunAll),
			} {
				assert.True(t, tc.accepted && err == nil || !tc.accepted && apierrors.IsInvalid(err), "%s: %v", server, err)
			}
		})
	}
}
