package application

import (
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// labelSecretStore tells a [secretStore] from a user's Secret of the same name.
const labelSecretStore = "kubeplan.io/applied-secrets"

// secretStore is the Secret that holds what the other records of an Application must
// not: the manifest of each Secret that it applied, for drift repair, the variants
// of the components that render one, and the steps' journals. Trackers have only those Secrets' keys.
type secretStore struct {
	// data is nil until the Secret is read.
	data   map[string][]byte
	stored *corev1.Secret
}

func secretStoreName(app *oam.Application) string { return "workflow-" + app.Name + "-secrets" }

func isSecret(entry oam.ManagedResource) bool { return threeway.IsSecretKind(entry.GroupVersionKind()) }

// secretKey is stored in clusters, and must never change.
func secretKey(ref plan.Ref) string {
	key, _ := hashOf([]string{ref.Cluster, ref.Namespace, ref.Name}) // They are only strings.
	return key
}

// read skips the cache, since an old view would have a repair put old values back.
func (s *secretStore) read(v *view) error {
	if s.data != nil {
		return nil
	}
	stored, found, err := kube.SecretKind.GetFresh(v.ctx, v.reader, v.app.Namespace, secretStoreName(v.app))
	s.stored, s.data = stored, map[string][]byte{}
	if found && !s.taken() {
		maps.Copy(s.data, stored.Data)
	}
	return err
}

func (s *secretStore) taken() bool { return s.stored != nil && s.stored.Labels[labelSecretStore] == "" }

// redacted returns an entry's manifest as a tracker may hold it.
func redacted(entry oam.ManagedResource) *runtime.RawExtension {
	if !isSecret(entry) || entry.Data == nil {
		return entry.Data
	}
	raw, _ := rawOf(threeway.Redact(manifestOf(entry.Data).Object)) // It came from JSON.
	return raw
}

// manifest returns an entry's manifest with its values, or nil if those are lost.
func (s *secretStore) manifest(entry oam.ManagedResource) *unstructured.Unstructured {
	tracked := manifestOf(entry.Data)
	if !threeway.HasSecretValues(tracked.Object) {
		return tracked
	}
	whole := manifestOf(&runtime.RawExtension{Raw: s.data[secretKey(refOf(entry.ClusterObjectReference))]})
	if !threeway.Equal(threeway.Redact(whole.Object), tracked.Object) {
		return nil
	}
	return whole
}

// keepOnly drops the manifests of all other Secrets.
func (s *secretStore) keepOnly(entries []oam.ManagedResource) {
	wanted := sets.New(keyVariants, keyJournals)
	for _, entry := range entries {
		if isSecret(entry) && !entry.Deleted {
			wanted.Insert(secretKey(refOf(entry.ClusterObjectReference)))
		}
	}
	maps.DeleteFunc(s.data, func(key string, _ []byte) bool { return !wanted.Has(key) })
}

// steps writes the Secret. What does not fit is left out, and then reported as lost.
func (s *secretStore) steps(app *oam.Application) []plan.Step {
	if s.data == nil || s.taken() {
		return nil
	}
	after := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: secretStoreName(app), Labels: map[string]string{labelSecretStore: "true"}}}
	if s.stored != nil {
		after = s.stored.DeepCopy()
	}
	if !metav1.IsControlledBy(after, app) {
		after.OwnerReferences = ownerReferences(app)
	}
	after.Data = map[string][]byte{}
	room := corev1.MaxSecretSize - len(s.data[keyJournals])
	for _, key := range slices.Sorted(maps.Keys(s.data)) {
		if value := s.data[key]; key == keyJournals {
			after.Data[key] = value
		} else if len(value) <= room {
			after.Data[key], room = value, room-len(value)
		}
	}
	why := "keep the values of the Application's Secrets, for drift repair"
	if after.Data[keyJournals] != nil {
		why = "keep the progress of the steps"
	}
	switch {
	case len(after.Data) > 0 && s.stored == nil:
		return []plan.Step{kube.SecretKind.Create(after).Because(ReasonTracked, "%s", why)}
	case len(after.Data) > 0:
		return []plan.Step{kube.SecretKind.Patch(s.stored, after).Because(ReasonTracked, "%s", why)}
	case s.stored != nil && s.stored.DeletionTimestamp == nil:
		return []plan.Step{kube.SecretKind.Delete(s.stored).Because(ReasonTracked, "it holds nothing any more")}
	}
	return nil
}
