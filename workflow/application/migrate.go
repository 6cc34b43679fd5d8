package application

import (
	"slices"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// migrateSecrets returns the writes that move the values of Secrets from where format 1
// has them, in trackers and the run's ConfigMap, to the [secretStore].
func migrateSecrets(v *view) ([]plan.Step, error) {
	all, err := v.listTrackers(false)
	if err != nil || !slices.ContainsFunc(all, hasSecretValues) {
		return nil, err
	}
	// The values of an old view must not replace newer ones.
	t, err := readTrackers(v, nil, true)
	if err != nil {
		return nil, err
	}
	if err := t.secrets.read(v); err != nil {
		return nil, err
	}
	context, err := readContext(v, &t.secrets, true, true)
	if err != nil {
		return nil, err
	}
	for entry := range t.newestEntries(holdsSecret) {
		if hasValues(entry) {
			t.secrets.data[secretKey(refOf(entry.ClusterObjectReference))] = entry.Data.Raw
		}
		for key, applied := range context.variants {
			applied.secret = applied.secret || applied.Component.Name == entry.Component
			context.variants[key] = applied
		}
	}
	context.active = context.stored != nil
	rest, err := context.steps(v.app)
	for _, tracker := range t.all {
		entries := slices.Clone(tracker.Spec.ManagedResources)
		for i, entry := range entries {
			if hasValues(entry) {
				entries[i].Data = redacted(entry)
			}
		}
		rest = append(rest, oam.ResourceTrackerKind.Patch(tracker, withEntries(tracker, entries)).Because(ReasonTracked, "take out the values of Secrets"))
	}
	return append(t.secrets.steps(v.app), rest...), err
}

func hasSecretValues(tracker *oam.ResourceTracker) bool {
	return slices.ContainsFunc(tracker.Spec.ManagedResources, hasValues)
}

func hasValues(entry oam.ManagedResource) bool {
	return holdsSecret(entry) && !threeway.Equal(manifestOf(entry.Data).Object, manifestOf(redacted(entry)).Object)
}
