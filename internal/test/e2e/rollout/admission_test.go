package rollout_test

import (
	"context"
	"encoding/json"
	"encoding/pem"
	"fmt"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	admissionv1 "k8s.io/api/admissionregistration/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/webhook/admission"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/rollout/collaset"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// admitPods installs a webhook for the pods of the set's namespace. It stamps every write, sends
// every image to a mirror, refuses the image "banned", and relabels the pods of "relabelled".
func (c cluster) admitPods() {
	var stamps atomic.Int64
	server := httptest.NewTLSServer(&admission.Webhook{Handler: admission.HandlerFunc(func(_ context.Context, req admission.Request) admission.Response {
		var pod corev1.Pod
		if err := json.Unmarshal(req.Object.Raw, &pod); err != nil {
			return admission.Denied(err.Error())
		}
		image := strings.TrimPrefix(pod.Spec.Containers[0].Image, "mirror/")
		switch image {
		case "banned":
			return admission.Denied("this image is banned")
		case "relabelled":
			pod.Labels["app"] = "rewritten"
		}
		pod.Spec.Containers[0].Image = "mirror/" + image
		metav1.SetMetaDataAnnotation(&pod.ObjectMeta, "stamp", fmt.Sprint(stamps.Add(1)))
		changed, _ := json.Marshal(pod) // It came from JSON.
		return admission.PatchResponseFromRaw(req.Object.Raw, changed)
	})})
	c.t.Cleanup(server.Close)

	hooks := &admissionv1.MutatingWebhookConfiguration{ObjectMeta: metav1.ObjectMeta{Name: "pods"}, Webhooks: []admissionv1.MutatingWebhook{{
		Name:                    "pods.example.com",
		ClientConfig:            admissionv1.WebhookClientConfig{URL: &server.URL, CABundle: pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})},
		NamespaceSelector:       &metav1.LabelSelector{MatchLabels: map[string]string{corev1.LabelMetadataName: c.set.Namespace}},
		SideEffects:             ptr.To(admissionv1.SideEffectClassNone),
		AdmissionReviewVersions: []string{"v1"},
		Rules: []admissionv1.RuleWithOperations{{
			Operations: []admissionv1.OperationType{admissionv1.Create, admissionv1.Update},
			Rule:       admissionv1.Rule{APIGroups: []string{""}, APIVersions: []string{"v1"}, Resources: []string{"pods"}},
		}},
	}}}
	require.NoError(c.t, c.Create(c.t.Context(), hooks))
	c.t.Cleanup(func() { assert.NoError(c.t, c.Delete(context.Background(), hooks)) })
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		probe := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: c.set.Namespace, Name: "probe"}, Spec: *c.set.Spec.Template.Spec.DeepCopy()}
		require.NoError(t, c.Create(context.Background(), probe, client.DryRunAll))
		assert.Contains(t, probe.Annotations, "stamp")
	})
}

func testAdmission(c cluster) {
	t := c.t
	c.await("0:v1")
	c.admitPods()

	t.Log("a rewritten image and a stamp change nothing")
	c.patch(c.set, `{spec: {replicas: 2, template: {spec: {containers: [{name: app, image: v2}]}}}}`)
	before := c.await("0:mirror/v2 1:mirror/v2")

	t.Log("a pod whose update is refused goes back into service, and the set stops")
	c.patch(c.set, `{spec: {template: {spec: {containers: [{name: app, image: banned}]}}}}`)
	c.awaitFailure(kusion.CollaSetUpdate, "this image is banned")
	c.awaitWarning(collaset.ReasonUpdateRefused, "this image is banned")
	c.manager.RequireRest(t, func() { c.patch(before["0"], `{metadata: {annotations: {poke: a}}}`) })
	assert.Equal(t, uids(before), uids(c.await("0:mirror/v2 1:mirror/v2")))

	t.Log("a rewritten selector label makes one pod, and a wait")
	writes := len(c.manager.Writes())
	c.patch(c.set, `{spec: {replicas: 6, updateStrategy: {rollingUpdate: {byPartition: {partition: 2}}},
  template: {spec: {containers: [{name: app, image: relabelled}]}}}}`)
	c.awaitFailure(kusion.CollaSetScale, "do not match the selector")
	c.manager.RequireRest(t, func() { c.patch(c.set, `{metadata: {annotations: {poke: a}}}`) })
	c.await("0:mirror/v2 1:mirror/v2 2:mirror/relabelled")
	creates := slices.DeleteFunc(c.manager.Writes()[writes:], func(write string) bool { return !strings.HasSuffix(write, "/pods") })
	assert.Len(t, creates, 1)
}

func testUnschedulablePods(c cluster) {
	c.await("0:v1")
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "full"}}
	require.NoError(c.t, c.Create(c.t.Context(), node))
	c.patch(c.set, `{spec: {volumeClaimTemplates: null, template: {spec: {nodeName: null}}}}`)
	var pod *corev1.Pod
	controlplane.Eventually(c.t, func(t *assert.CollectT) {
		var list corev1.PodList
		require.NoError(t, c.List(context.Background(), &list, client.InNamespace(c.set.Namespace), client.MatchingFields{"spec.nodeName": ""}))
		require.Len(t, list.Items, 1)
		pod = &list.Items[0]
	})
	want := "pod " + pod.Name + " is not Ready: Unschedulable: 0/1 nodes are available"
	c.awaitFailure(kusion.CollaSetUpdate, want)
	c.awaitWarning(collaset.ReasonPodStuck, want)
}
