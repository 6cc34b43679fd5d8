package plantest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	dataClaim = `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {resources: {requests: {storage: 2Gi}}}}`
	dataUser  = `{apiVersion: v1, kind: Pod, metadata: {name: user}, spec: {containers: [{name: app, image: "app:1"}], volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]}}`
)

func defaultClass(fields string) string {
	return `{apiVersion: storage.k8s.io/v1, kind: StorageClass, metadata: {name: disk, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}, ` + fields + `}`
}

func claimState(c *plantest.Cluster) string {
	claim := plantest.Get(c, kube.PersistentVolumeClaimKind, "default", "data")
	state := fmt.Sprint(ptr.Deref(claim.Spec.StorageClassName, "none"), " ", claim.Status.Phase, " ", claim.Status.Capacity.Storage())
	for _, condition := range claim.Status.Conditions {
		state += " " + string(condition.Type)
	}
	return state
}

func TestClaimsBindAndGrow(t *testing.T) {
	expanding := defaultClass("allowVolumeExpansion: true")
	withFiles := defaultClass("allowVolumeExpansion: true, parameters: {csi.storage.k8s.io/fstype: ext4}")
	late := defaultClass("allowVolumeExpansion: true, volumeBindingMode: WaitForFirstConsumer")
	tests := map[string]struct {
		others  []string
		size    string
		refusal metav1.StatusReason
		want    string
	}{
		"it grows":                          {[]string{expanding}, "3Gi", "", "disk Bound 3Gi"},
		"but never shrinks":                 {[]string{expanding}, "1Gi", metav1.StatusReasonInvalid, "disk Bound 2Gi"},
		"with no class it cannot grow":      {nil, "3Gi", metav1.StatusReasonForbidden, "none Bound 2Gi"},
		"nor if its class does not allow":   {[]string{defaultClass("")}, "3Gi", metav1.StatusReasonForbidden, "disk Bound 2Gi"},
		"a file system needs a pod to grow": {[]string{withFiles}, "3Gi", "", "disk Bound 2Gi FileSystemResizePending"},
		"and grows with one":                {[]string{withFiles, dataUser}, "3Gi", "", "disk Bound 3Gi"},
		"it can wait for its first pod":     {[]string{late}, "3Gi", metav1.StatusReasonInvalid, "disk Pending 0"},
		"and is bound for one":              {[]string{late, dataUser}, "3Gi", "", "disk Bound 3Gi"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			cluster := loaded(t, plantest.Options{}, append(tc.others, dataClaim)...)
			atRest(t, cluster)
			err := cluster.Apply(manifest(t, `{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}, spec: {resources: {requests: {storage: `+tc.size+`}}}}`))
			assert.Equal(t, tc.refusal, apierrors.ReasonForError(err), err)
			atRest(t, cluster)
			assert.Equal(t, tc.want, claimState(cluster))
		})
	}
}

func TestAClaimKeepsAGivenStatus(t *testing.T) {
	cluster := loaded(t, plantest.Options{}, dataClaim)
	require.NoError(t, plantest.Edit(cluster, kube.PersistentVolumeClaimKind, "default", "data", func(claim *corev1.PersistentVolumeClaim) {
		claim.Status.Phase = corev1.ClaimPending
	}))
	atRest(t, cluster)
	assert.Equal(t, "none Pending 0", claimState(cluster))
}

func TestADeletedClaimStaysWhileAPodUsesIt(t *testing.T) {
	cluster := loaded(t, plantest.Options{}, dataClaim, dataUser)
	atRest(t, cluster)
	deleting(dataClaim)(t, cluster)
	atRest(t, cluster)
	assert.Equal(t, "none Bound 2Gi", claimState(cluster))

	deleting(dataUser)(t, cluster)
	atRest(t, cluster)
	assert.Empty(t, cluster.Objects(""))
}
