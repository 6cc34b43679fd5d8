package hub

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/schedule"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// Under failover.application the work planner notes on the binding since when the workload
// has been unhealthy in each cluster, and on which manifest. Once that is too long, the
// placement planner keeps it off that cluster. The note outlasts the move, until the
// manifest changes or the workload is rebalanced, so one that fails everywhere comes to rest.

const (
	// unhealthyAnnotation holds an [unhealthyRecord] as JSON.
	unhealthyAnnotation = "kubeplan.io/unhealthy"

	defaultTolerationSeconds = 300
)

// unhealthyRecord is by cluster.
type unhealthyRecord map[string]unhealthyEntry

type unhealthyEntry struct {
	Since time.Time `json:"since"`
	// Manifest is the [renderer.revision] that was unhealthy.
	Manifest string `json:"manifest"`
}

// unhealthyRecordOf takes an annotation that cannot be read for none.
func unhealthyRecordOf(b *binding) (record unhealthyRecord) {
	if text := b.Annotations[unhealthyAnnotation]; text == "" || json.Unmarshal([]byte(text), &record) != nil {
		return nil
	}
	return record
}

// toleration returns how long the workload may be unhealthy, if there is a limit.
func toleration(b *binding) (limit time.Duration, limited bool) {
	if b.Spec.Failover == nil || b.Spec.Failover.Application == nil {
		return 0, false
	}
	return time.Duration(ptr.Deref(b.Spec.Failover.Application.DecisionConditions.TolerationSeconds, defaultTolerationSeconds)) * time.Second, true
}

// failedClusters lists, sorted, where the workload has been unhealthy for too long, and
// says when the next cluster will be among them.
func failedClusters(b *binding, now time.Time) (failed []string, wakeAt time.Time) {
	limit, limited := toleration(b)
	if !limited {
		return nil, wakeAt
	}
	for cluster, entry := range unhealthyRecordOf(b) {
		if deadline := entry.Since.Add(limit); deadline.After(now) {
			wakeAt = base.Earliest(wakeAt, deadline)
		} else {
			failed = append(failed, cluster)
		}
	}
	slices.Sort(failed)
	return failed, wakeAt
}

// placeAroundFailures leaves the clusters in which the workload has failed, as far as
// others can take it. It also returns those in which it has to stay.
func (t *placementTask) placeAroundFailures() (placement schedule.Placement, stuck []string, err error) {
	held := clusterNames(t.binding.Spec.Clusters)
	left := without(t.failed, held)
	stuck = without(t.failed, left)
	if placement, err = t.try(t.avoiding(t.failed)); err != nil || placement.Failure == nil || len(stuck) == 0 {
		return placement, nil, err
	}
	// There may be a new cluster for one of them, though not for all.
	for _, cluster := range stuck {
		placement, err = t.try(t.avoiding(append(slices.Clip(left), cluster)))
		if err != nil || len(without(shareNames(placement.Shares), held)) > 0 {
			return placement, without(stuck, []string{cluster}), err
		}
	}
	placement, err = t.try(t.avoiding(left))
	return placement, stuck, err
}

func (t *placementTask) avoiding(clusters []string) schedule.Workload {
	w := t.workload
	if len(clusters) > 0 {
		w.Filters = append(slices.Clip(w.Filters), schedule.Filter{Name: "health", Check: func(target *schedule.Target, _ bool) (bool, string) {
			return !slices.Contains(clusters, target.Name), "the workload has failed there; change its manifest, or rebalance it"
		}})
	}
	return w
}

// unhealthyRecord returns the record that the binding should have.
func (d *dispatch) unhealthyRecord(ctx context.Context, r plan.Reader, x *renderer, deliveries []delivery) (unhealthyRecord, error) {
	b := d.binding
	if _, limited := toleration(b); !limited || b.runsOnce() {
		return nil, nil
	}
	old, record, held := unhealthyRecordOf(b), unhealthyRecord{}, clusterNames(b.Spec.Clusters)
	for _, delivery := range deliveries {
		if !slices.Contains(held, delivery.cluster) || d.healthAfter(delivery) != bindingapi.ResourceUnhealthy {
			continue
		}
		entry := old[delivery.cluster]
		if revision := x.revision(delivery.stored); entry.Manifest != revision {
			entry = unhealthyEntry{Since: d.now.UTC().Truncate(time.Second), Manifest: revision}
		}
		record[delivery.cluster] = entry
	}
	failed, _ := failedClusters(b, d.now)
	for _, cluster := range without(failed, held) {
		w := newWork(b, cluster)
		rendered, err := x.fill(ctx, r, w, cluster, &plan.Plan{})
		if err != nil {
			return nil, err
		}
		if !rendered || x.revision(w) == old[cluster].Manifest {
			record[cluster] = old[cluster]
		}
	}
	return record, nil
}

func (record unhealthyRecord) storeIn(b *binding) {
	delete(b.Annotations, unhealthyAnnotation)
	if len(record) > 0 {
		metav1.SetMetaDataAnnotation(&b.ObjectMeta, unhealthyAnnotation, jsonOf(record))
	}
}
