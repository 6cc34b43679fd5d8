package application_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/application"
)

// listing is the object that has listedClusters list a cluster.
func listing(cluster string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: " + cluster + ", namespace: clusters}}"
}

func listedClusters(ctx context.Context, r plan.Reader) (clusters []application.Cluster, err error) {
	listed, err := kube.SecretKind.List(ctx, r, plan.Query{Namespace: "clusters"})
	for _, each := range listed {
		clusters = append(clusters, application.Cluster{Name: each.Name})
	}
	return clusters, err
}

func placedIn(cluster string) string {
	return spec(settings("c", "k: x"), policies(topology("clusters: ["+cluster+"]")))
}

func TestAClusterThatIsNoLongerListed(t *testing.T) {
	forget := annotated(oam.ForgetClustersAnnotation+": 'west, east'", "spec: {}")
	orphan := "{apiVersion: core.oam.dev/v1beta1, kind: Application, metadata: {name: store, namespace: shop, finalizers: [" + application.Finalizer + ", " + application.OrphanFinalizer + "]}}"
	const there, both = "east:c=[k:x]", "c=[k:x] east:c=[k:x]"
	tests := map[string]scenario{
		"holds up no new placement":            {changes(placedIn("local")), running, both, "UnknownCluster: cluster east"},
		"loses its objects once it is back":    {changes(placedIn("local"), listing("east")), running, "c=[k:x]", ""},
		"holds the deletion":                   {changes(deleted), oam.ApplicationDeleting, there, oam.ForgetClustersAnnotation},
		"but not that of other objects":        {changes(placedIn("local"), deleted), oam.ApplicationDeleting, there, "UnknownCluster"},
		"until it is back":                     {changes(deleted, listing("east")), gone, "", ""},
		"or is forgotten":                      {changes(deleted, forget), gone, there, ""},
		"is not forgotten once it is back":     {changes(forget, listing("east"), deleted), gone, "", ""},
		"holds nothing that is to stay anyway": {changes(orphan, deleted), gone, there, ""},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, application.Planner{CUE: evaluator, Clusters: listedClusters})
			w.then(listing("east"), placedIn("east"), remove(listing("east"))).then(tc.changes...)
			assert.Equal(t, tc.phase, w.phase(), w.said())
			assert.Equal(t, tc.workloads, w.workloads())
			assert.Contains(t, w.said(), tc.says)
			assert.Equal(t, tc.phase == gone, len(names(w, oam.ResourceTrackerKind)) == 0)
		})
	}
}
