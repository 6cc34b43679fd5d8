package hub_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

func TestACustomObjectMovesOnlyToWhereItGetsAStatus(t *testing.T) {
	report := func(w *world, cluster string) {
		kind := plan.Unstructured(schema.GroupVersionKind{Group: "db.example.com", Version: "v1", Kind: "Cache"}).In(cluster)
		live := plantest.Get(w.Cluster, kind, "shop", "c")
		after := live.DeepCopy()
		after.Object["status"] = map[string]any{"phase": "Serving"}
		require.NoError(w.t, w.Write(w.t.Context(), kind.Status(live, after)).Err)
		w.settle()
	}
	const selects = "resourceSelectors: [{apiVersion: db.example.com/v1, kind: Cache, name: c}], "
	for name, hasStatus := range map[string]bool{"its controller writes one": true, "its kind never has one": false} {
		t.Run(name, func(t *testing.T) {
			w := startFailing(t, cacheDefinition("subresources: {status: {}}"), cache(""), policy("p", selects+on("a")))
			if hasStatus {
				report(w, "a")
			}
			w.advance(time.Hour, policy("p", on("b")))
			if hasStatus {
				assert.Equal(t, "c-cache:ReplacementUnhealthy", w.waits())
				assert.Equal(t, "a/c b/c", w.works())
				report(w, "b")
			}
			assert.Equal(t, "b/c", w.works())
		})
	}
}
