package driver

import (
	"context"
	"errors"
	"slices"
	"strings"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/validation/path"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilcache "k8s.io/apimachinery/pkg/util/cache"
	"k8s.io/client-go/discovery"

	"github.com/kubeplan/kubeplan/plan"
)

// kindsMaxAge is how long an answer about a cluster's kinds is believed. So a
// newly installed CRD is noticed within about this time.
const kindsMaxAge = 10 * time.Second

// missingKindsKept is a bound, since manifests can name any number of kinds.
const missingKindsKept = 1024

// catalog remembers which kinds a cluster serves.
type catalog struct {
	discovery discovery.DiscoveryInterface
	// missing holds the kinds that were lately found not to be served.
	missing *utilcache.LRUExpireCache

	mu       sync.Mutex
	kinds    []plan.KindInfo
	listedAt time.Time
}

func newCatalog(kinds discovery.DiscoveryInterface) *catalog {
	return &catalog{discovery: kinds, missing: utilcache.NewLRUExpireCache(missingKindsKept)}
}

// mapping finds a kind's resource. The mapper puts the group and version of an unknown kind
// into a URL, so a manifest's apiVersion such as ../metrics must not get there.
func (t *target) mapping(gvk schema.GroupVersionKind) (*meta.RESTMapping, error) {
	if len(path.IsValidPathSegmentName(gvk.Group))+len(path.IsValidPathSegmentName(gvk.Version)) > 0 {
		return nil, &meta.NoKindMatchError{GroupKind: gvk.GroupKind(), SearchedVersions: []string{gvk.Version}}
	}
	return t.client.RESTMapper().RESTMapping(gvk.GroupKind(), gvk.Version)
}

// serves reports whether the cluster has the kind. A REST mapper asks the server
// about a missing kind every time, so "no" is remembered here.
func (t *target) serves(gvk schema.GroupVersionKind, fresh bool) (bool, error) {
	if t.isFake() {
		return true, nil
	}
	if _, missing := t.catalog.missing.Get(gvk); missing && !fresh {
		return false, nil
	}
	_, err := t.mapping(gvk)
	if meta.IsNoMatchError(err) {
		t.catalog.missing.Add(gvk, nil, kindsMaxAge)
		return false, nil
	}
	t.catalog.missing.Remove(gvk)
	return err == nil, err
}

// Kinds implements [plan.Reader]. It lists the kinds that can be listed and watched.
func (c *Connection) Kinds(ctx context.Context, cluster string) ([]plan.KindInfo, error) {
	return access(ctx, c, cluster, func(_ context.Context, t *target) ([]plan.KindInfo, error) { return t.catalog.list() })
}

func (c *catalog) list() ([]plan.KindInfo, error) {
	if c.discovery == nil {
		return nil, errors.New("list the cluster's kinds: driver.Options.Discovery is not set")
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	if time.Since(c.listedAt) < kindsMaxAge {
		return c.kinds, nil
	}
	_, groups, err := c.discovery.ServerGroupsAndResources()
	// One aggregated API that is down must not stop all planning; its kinds stay as last seen.
	failed, partial := discovery.GroupDiscoveryFailedErrorGroups(err)
	if err != nil && !partial {
		return nil, err
	}
	kinds := slices.DeleteFunc(slices.Clone(c.kinds), func(k plan.KindInfo) bool { return failed[k.GVK.GroupVersion()] == nil })
	for _, group := range groups {
		kinds = append(kinds, kindsIn(group)...)
	}
	slices.SortFunc(kinds, func(a, b plan.KindInfo) int { return plan.Ref{GVK: a.GVK}.Compare(plan.Ref{GVK: b.GVK}) })
	c.kinds, c.listedAt = kinds, time.Now()
	return kinds, nil
}

func kindsIn(group *metav1.APIResourceList) []plan.KindInfo {
	var kinds []plan.KindInfo
	for _, resource := range group.APIResources {
		if strings.Contains(resource.Name, "/") || !slices.Contains(resource.Verbs, "list") || !slices.Contains(resource.Verbs, "watch") {
			continue
		}
		kinds = append(kinds, plan.KindInfo{
			GVK:           schema.FromAPIVersionAndKind(group.GroupVersion, resource.Kind),
			Resource:      resource.Name,
			ClusterScoped: !resource.Namespaced,
			StatusSubresource: slices.ContainsFunc(group.APIResources, func(other metav1.APIResource) bool {
				return other.Name == resource.Name+"/status"
			}),
		})
	}
	return kinds
}
