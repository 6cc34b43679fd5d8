package rollout_test

import (
	"context"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func testClaims(c cluster) {
	t := c.t
	first := c.await("0:v1")
	claim := &corev1.PersistentVolumeClaim{}
	claim.Namespace, claim.Name = c.set.Namespace, first["0"].Spec.Volumes[0].PersistentVolumeClaim.ClaimName
	require.NoError(t, c.Get(t.Context(), client.ObjectKeyFromObject(claim), claim))
	uid := claim.UID
	awaitClaim := func(size string) {
		controlplane.Eventually(t, func(t *assert.CollectT) {
			require.NoError(t, c.Get(context.Background(), client.ObjectKeyFromObject(claim), claim))
			assert.Equal(t, size, claim.Spec.Resources.Requests.Storage().String())
			assert.Equal(t, "daily", claim.Labels["backup"])
		})
		require.Equal(t, uid, claim.UID)
		require.Nil(t, claim.DeletionTimestamp)
	}

	t.Log("a claim that cannot grow stays, with a warning, and grows once it can")
	class := &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: "disk"}, Provisioner: "example.com/disk"}
	require.NoError(t, c.Create(t.Context(), class))
	c.patch(claim, `{spec: {storageClassName: disk}}`)
	claim.Status.Phase = corev1.ClaimBound
	require.NoError(t, c.Status().Update(t.Context(), claim))
	c.patch(c.set, `{spec: {volumeClaimTemplates: [{metadata: {name: data, labels: {backup: daily}},
  spec: {accessModes: [ReadWriteOnce], volumeMode: Filesystem, resources: {requests: {storage: 2Gi}}}}]}}`)
	c.awaitWarning(rollout.ReasonClaimDiffers, "allowVolumeExpansion")
	c.awaitFailure(kusion.CollaSetUpdate, "allowVolumeExpansion")
	awaitClaim("1Gi")
	class.AllowVolumeExpansion = ptr.To(true)
	require.NoError(t, c.Update(t.Context(), class))
	awaitClaim("2Gi")
	assert.Equal(t, uids(first), uids(c.await("0:v1")))

	deleteAndCreate := func(propagation metav1.DeletionPropagation) {
		require.NoError(t, c.Delete(t.Context(), c.set, client.PropagationPolicy(propagation)))
		controlplane.Eventually(t, func(t *assert.CollectT) {
			assert.True(t, apierrors.IsNotFound(c.Get(context.Background(), client.ObjectKeyFromObject(c.set), &kusion.CollaSet{})))
		})
		c.set.ObjectMeta = metav1.ObjectMeta{Namespace: c.set.Namespace, Name: c.set.Name}
		require.NoError(t, c.Create(t.Context(), c.set))
	}

	t.Log("it outlives a foreground deletion, and serves the next set of that name")
	deleteAndCreate(metav1.DeletePropagationForeground)
	second := c.await("0:v1")
	assert.Equal(t, first["0"].Spec.Volumes, second["0"].Spec.Volumes)
	awaitClaim("2Gi")

	t.Log("after an orphaning deletion, the next set waits for the pod that still mounts it")
	deleteAndCreate(metav1.DeletePropagationOrphan)
	c.awaitFailure(kusion.CollaSetScale, second["0"].Name)
	assert.Equal(t, uids(second), uids(c.await("0:v1")))
}
