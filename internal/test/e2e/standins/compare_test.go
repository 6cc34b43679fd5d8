// Package standins_test plays the same random edits on plantest and on a real API server
// and controller manager, and compares the outcome of each and the state after it.
package standins_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/tools/record"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/kubeplan/kubeplan/internal/test/controlplane"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

var (
	sequences = flag.Int("sequences", usualSequences, "how many sequences of edits to play")
	firstSeed = flag.Uint64("first-seed", 1, "the seed of the first sequence")
	patience  = flag.Duration("patience", controlplane.Patience, "how long the real cluster may rest in another state")
)

const (
	usualSequences   = 30
	editsPerSequence = 20
	sideBySide       = 15
	// quietPeriod is how long the real cluster must stay in the expected state.
	quietPeriod = 300 * time.Millisecond
	// retryAfter is how long it may rest in another before its StatefulSet is woken, with retryLabel.
	retryAfter = 3 * time.Second
	retryLabel = "example.com/retry"
	failImage  = "broken"
)

func TestPlantestAgreesWithKubernetes(t *testing.T) {
	cp := controlplane.Start(t, controlplane.Options{
		Controllers: "statefulset,deployment,replicaset,job,garbagecollector,pvc-protection",
	})
	// There is no kubelet or storage driver, so both sides have the same stand-ins for those.
	cp.Run(t, driver.Options{Workers: 8, Recorder: &record.FakeRecorder{}}, plantest.Kubelet{FailImage: failImage}, plantest.Volumes{})
	for _, class := range storageClasses() {
		require.NoError(t, cp.Client.Create(t.Context(), class))
	}
	watched, err := cache.New(cp.Config, cache.Options{Scheme: cp.Client.Scheme(), DefaultUnsafeDisableDeepCopy: ptr.To(true)})
	require.NoError(t, err)
	go func() { assert.NoError(t, watched.Start(t.Context())) }()
	require.True(t, watched.WaitForCacheSync(t.Context()))
	server := realCluster{client: cp.Client, watched: watched, Connection: driver.Connect(cp.Client, driver.Options{Timeout: controlplane.Patience})}

	counts := &tally{counts: map[string]int{}}
	seeds := make(chan uint64)
	var players sync.WaitGroup
	for range sideBySide {
		players.Go(func() {
			for seed := range seeds {
				t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { play(t, server, seed, counts) })
			}
		})
	}
	for i := range uint64(*sequences) {
		seeds <- *firstSeed + i
	}
	close(seeds)
	players.Wait()

	for _, name := range slices.Sorted(maps.Keys(counts.counts)) {
		t.Logf("%8d %s", counts.counts[name], name)
	}
	if counts.counts["sequences"] >= usualSequences {
		for _, known := range knownDifferences {
			assert.Positive(t, counts.counts["known: "+known.why], "no longer differs: %s", known.why)
		}
	}
}

func storageClasses() []plan.Object {
	class := func(name string, expands bool) *storagev1.StorageClass {
		return &storagev1.StorageClass{ObjectMeta: metav1.ObjectMeta{Name: name}, Provisioner: "csi.example.com", AllowVolumeExpansion: &expands}
	}
	standard := class("standard", true)
	standard.Annotations = map[string]string{"storageclass.kubernetes.io/is-default-class": "true"}
	return []plan.Object{standard, class("growing", true), class("fixed", false)}
}

type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(name string, count int) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[name] += count
}

// play runs one sequence in a namespace of its own.
func play(t *testing.T, server realCluster, seed uint64, counts *tally) {
	ctx, namespace := t.Context(), fmt.Sprint("seed-", seed)
	require.NoError(t, server.client.Create(ctx, &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: namespace}}))
	// The server has few addresses to give out.
	defer func() {
		assert.NoError(t, server.client.DeleteAllOf(ctx, &corev1.Service{}, client.InNamespace(namespace)))
	}()
	memory := plantest.New(plantest.Options{FailImage: failImage, ServerDefaults: true, Without: []plantest.StandIn{plantest.DaemonSetController}})
	require.NoError(t, memory.Load(storageClasses()...))

	script := newScript(rand.New(rand.NewPCG(seed, 0)), memory, namespace)
	var history []string
	var inMemory, onServer state
	for range editsPerSequence {
		edit := script.next()
		got, err := edit.make(ctx, memory, namespace)
		require.NoError(t, err, edit)
		want, err := server.make(ctx, edit, namespace)
		require.NoError(t, err, edit)
		history = append(history, fmt.Sprintf("%s: %s", edit, outcome(want)))
		require.Equal(t, outcome(want), outcome(got), "%s\nreal: %v\nplantest: %v", strings.Join(history, "\n"), want.Err, got.Err)

		_, err = memory.Advance(ctx, time.Minute)
		require.NoError(t, err)
		inMemory, err = stateOf(slices.DeleteFunc(memory.Objects(""), func(obj plan.Object) bool { return obj.GetNamespace() == "" }), inMemory)
		require.NoError(t, err)
		onServer, err = server.await(ctx, namespace, inMemory, onServer)
		require.NoError(t, err, strings.Join(history, "\n"))

		counts.add("edits", 1)
		counts.add("edits "+outcome(want), 1)
		counts.add("fields compared", len(onServer.fields))
		_, known := compare(onServer, inMemory)
		for _, why := range known {
			counts.add("known: "+why, 1)
		}
	}
	counts.add("sequences", 1)
}

func outcome(result plan.Result) string {
	return strings.TrimSpace(fmt.Sprint(result.Outcome, " ", apierrors.ReasonForError(result.Err)))
}

type realCluster struct {
	*driver.Connection
	client  client.Client
	watched cache.Cache
}

// make tries again if a controller wrote between the edit's read and its write.
func (r realCluster) make(ctx context.Context, e edit, namespace string) (plan.Result, error) {
	for attempt := 1; ; attempt++ {
		result, err := e.make(ctx, r, namespace)
		if err != nil || !apierrors.IsConflict(result.Err) || attempt == 10 {
			return result, err
		}
	}
}

// await returns the namespace's state once it rests as expected, and else how it differs.
func (r realCluster) await(ctx context.Context, namespace string, expected, before state) (state, error) {
	var now state
	var differences, versions, retried []string
	for since := time.Now(); ; time.Sleep(quietPeriod / 3) {
		objects, err := r.objects(ctx, namespace)
		if err != nil {
			return now, err
		}
		if latest := versionsOf(objects); now.fields == nil || !slices.Equal(latest, versions) {
			if now, err = stateOf(objects, before); err != nil {
				return now, err
			}
			differences, _ = compare(now, expected)
			versions, since = latest, time.Now()
		}
		switch rested := time.Since(since); {
		case len(differences) == 0 && rested >= quietPeriod:
			return now, nil
		case rested >= retryAfter && !slices.Equal(differences, retried):
			retried = differences
			if err := r.retry(ctx, namespace); err != nil {
				return now, err
			}
		case rested >= *patience:
			return now, errors.New(strings.Join(differences, "\n"))
		}
	}
}

// retry ends the StatefulSet controller's pause after a failure, which grows to minutes.
func (r realCluster) retry(ctx context.Context, namespace string) error {
	set := &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Namespace: namespace, Name: "db"}}
	patch := fmt.Appendf(nil, `{"metadata": {"labels": {%q: "%d"}}}`, retryLabel, time.Now().Unix())
	return client.IgnoreNotFound(r.client.Patch(ctx, set, client.RawPatch(types.MergePatchType, patch)))
}

func (r realCluster) objects(ctx context.Context, namespace string) (objects []plan.Object, err error) {
	for _, kind := range comparedKinds {
		list, err := r.client.Scheme().New(kind.GVK.GroupVersion().WithKind(kind.GVK.Kind + "List"))
		if err != nil {
			return nil, err
		}
		if err := r.watched.List(ctx, list.(client.ObjectList), client.InNamespace(namespace)); err != nil {
			return nil, err
		}
		err = meta.EachListItem(list, func(item runtime.Object) error {
			item.GetObjectKind().SetGroupVersionKind(kind.GVK)
			objects = append(objects, item.(plan.Object))
			return nil
		})
		if err != nil {
			return nil, err
		}
	}
	return objects, nil
}

func versionsOf(objects []plan.Object) (versions []string) {
	for _, obj := range objects {
		versions = append(versions, obj.GetResourceVersion())
	}
	slices.Sort(versions)
	return versions
}
