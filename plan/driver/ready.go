package driver

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"sigs.k8s.io/controller-runtime/pkg/cache"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/internal/pass"
)

// checkReady fails while the cache lacks a kind that the planner is for, or one of its
// Info that it has read. A replica that is not the leader fills its cache of the former too.
//
// Members, and kinds that only manifests name, do not count: a user's manifest must not
// take the manager and its admission webhooks out of service.
func (r *reconciler) checkReady(req *http.Request) error {
	ctx, t := req.Context(), r.conn.own
	// An informer that is added before the cache has started would hold up the whole manager.
	if !r.cacheStarted.Load() {
		return errors.New("the cache has not started")
	}
	for _, kind := range r.info.For {
		served, err := t.serves(kind.GVK, false)
		if err != nil {
			return err
		}
		if !served {
			continue
		}
		informer, err := t.cache.GetInformer(ctx, t.empty(kind.GVK, pass.QueryFor(kind).As), cache.BlockUntilSynced(false))
		if err != nil {
			return err
		}
		if !informer.HasSynced() {
			return notSynced(kind.GVK.Kind)
		}
	}
	r.mu.Lock()
	defer r.mu.Unlock()
	for key, w := range r.watches {
		declared := key.cluster == "" && slices.ContainsFunc(r.info.Reads, func(kind plan.KindInfo) bool { return kind.GVK == key.gvk })
		if informer := w.informer.Load(); declared && informer != nil && !(*informer).HasSynced() {
			return notSynced(key.gvk.Kind)
		}
	}
	return nil
}

func notSynced(kind string) error {
	return fmt.Errorf("the cache of %s objects has not synced; check the right to list and watch them", kind)
}

// afterCaches is a runnable that every replica runs, once the manager's caches have started.
type afterCaches func()

func (f afterCaches) Start(context.Context) error {
	f()
	return nil
}

func (afterCaches) NeedLeaderElection() bool { return false }
