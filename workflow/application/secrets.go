package application

import (
	"bytes"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/labels"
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
// not: each applied manifest that is or carries a Secret, for drift repair, the variants
// of the components that render one, and the steps' journals. Trackers have only those Secrets' keys.
type secretStore struct {
	// data is nil until the Secret is read.
	data   map[string][]byte
	stored *corev1.Secret
	// parts holds by name the further Secrets, which have what does not fit in that one.
	parts map[string]*corev1.Secret
}

func secretStoreName(app *oam.Application) string { return "workflow-" + app.Name + "-secrets" }

// holdsSecret reports whether an object is a Secret, or carries one.
func holdsSecret(entry oam.ManagedResource) bool {
	if threeway.IsSecretKind(entry.GroupVersionKind()) {
		return true
	}
	// The first test spares most manifests their decoding.
	return entry.Data != nil && bytes.Contains(entry.Data.Raw, []byte(`ecret"`)) && threeway.HasSecretValues(manifestOf(entry.Data).Object)
}

// secretKey is stored in clusters, and must never change.
func secretKey(ref plan.Ref) string {
	names := []string{ref.Cluster, ref.Namespace, ref.Name}
	if !threeway.IsSecretKind(ref.GVK) {
		names = append(names, ref.GVK.GroupKind().String())
	}
	key, _ := hashOf(names) // They are only strings.
	return key
}

// read skips the cache, since an old view would have a repair put old values back.
func (s *secretStore) read(v *view) error {
	if s.data != nil {
		return nil
	}
	stored, found, err := kube.SecretKind.GetFresh(v.ctx, v.reader, v.app.Namespace, secretStoreName(v.app))
	s.stored, s.data = stored, map[string][]byte{}
	if !found || s.taken() {
		return err
	}
	maps.Copy(s.data, stored.Data)
	return s.readParts(v)
}

func (s *secretStore) taken() bool { return s.stored != nil && s.stored.Labels[labelSecretStore] == "" }

// redacted returns an entry's manifest as a tracker may hold it.
func redacted(entry oam.ManagedResource) *runtime.RawExtension {
	if !holdsSecret(entry) || entry.Data == nil {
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
		if holdsSecret(entry) && !entry.Deleted {
			wanted.Insert(secretKey(refOf(entry.ClusterObjectReference)))
		}
	}
	maps.DeleteFunc(s.data, func(key string, _ []byte) bool { return !wanted.Has(key) })
}

// steps writes the Secret, and its parts.
func (s *secretStore) steps(app *oam.Application) []plan.Step {
	if s.data == nil || s.taken() {
		return nil
	}
	data, parts := split(app, s.data)
	// Parts are looked for only if there is an index, so that comes before the first and goes after the last.
	if len(s.parts) > 0 && data[keyParts] == nil {
		data[keyParts] = []byte(noParts)
	}
	var steps []plan.Step
	before := s.stored
	if len(parts) > 0 && (before == nil || before.Data[keyParts] == nil) {
		announced := map[string][]byte{keyParts: []byte(noParts)}
		if before != nil {
			maps.Copy(announced, before.Data)
		}
		step := writeSecret(app, before, secretStoreName(app), storeLabels(), announced)
		steps, before = append(steps, step), step.After.(*corev1.Secret)
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		steps = append(steps, writeSecret(app, s.parts[name], name, partLabels(app), map[string][]byte{keyPart: parts[name]}))
	}
	if len(data) > 0 {
		steps = append(steps, writeSecret(app, before, secretStoreName(app), storeLabels(), data))
	} else {
		steps = append(steps, deleteSecret(before)...)
	}
	for _, name := range slices.Sorted(maps.Keys(s.parts)) {
		if parts[name] == nil {
			steps = append(steps, deleteSecret(s.parts[name])...)
		}
	}
	return steps
}

func storeLabels() labels.Set { return labels.Set{labelSecretStore: "true"} }

// writeSecret creates the Secret if stored is nil.
func writeSecret(app *oam.Application, stored *corev1.Secret, name string, marks labels.Set, data map[string][]byte) plan.Step {
	after := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: app.Namespace, Name: name, Labels: marks}}
	if stored != nil {
		after = stored.DeepCopy()
	}
	if !metav1.IsControlledBy(after, app) {
		after.OwnerReferences = ownerReferences(app)
	}
	after.Data = data
	why := "keep the values of the Application's Secrets, for drift repair"
	if data[keyJournals] != nil {
		why = "keep the progress of the steps"
	}
	if stored == nil {
		return kube.SecretKind.Create(after).Because(ReasonTracked, "%s", why)
	}
	return kube.SecretKind.Patch(stored, after).Because(ReasonTracked, "%s", why)
}

func deleteSecret(stored *corev1.Secret) []plan.Step {
	if stored == nil || stored.DeletionTimestamp != nil {
		return nil
	}
	return []plan.Step{kube.SecretKind.Delete(stored).Because(ReasonTracked, "it holds nothing any more")}
}
