package statefulset_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

var walks = flag.Uint64("walks", 10, "how many random sequences of edits to play")

// Whatever is edited, and at whichever write, the budget holds and a sound spec is reached in the end.
func TestRandomEditsInMidWork(t *testing.T) {
	long(t)
	for seed := range *walks {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { walk(t, rand.New(rand.NewPCG(seed, 0))) })
	}
}

func walk(t *testing.T, random *rand.Rand) {
	var log []string
	defer func() {
		if t.Failed() {
			t.Log(strings.Join(log, "\n"))
		}
	}()
	s, w, gibibytes := &story{}, &world{t: t}, 1
	options := s.options()
	options.ServerDefaults = true
	options.Observe = func(r plantest.Record) {
		if !r.StandIn && r.Step.Verb != plan.Status {
			log = append(log, "  "+r.String())
		}
		require.NoError(t, s.check(r))
	}
	w.Cluster = plantest.New(options)
	s.watch(w.Cluster)
	traits := slices.DeleteFunc([]edit{parallel, restartsOnResize}, func(edit) bool { return random.IntN(2) == 0 })
	require.NoError(t, w.Load(append(infrastructure(), database(traits...))...))
	w.settle().requireCurrent()

	happen := func(*plantest.Cluster) error {
		events := []string{
			"image 1", "image 2", "image 3", "image bad", "image slow", "replicas 2", "replicas 3", "replicas 4", "replicas 5",
			"cpu 100m", "cpu 200m", "cpu 100", "grow", "pause", "resume", "resume", "cordon", "cordon", "uncordon", "restart", "lose",
		}
		verb, value, _ := strings.Cut(events[random.IntN(len(events))], " ")
		pods := slices.DeleteFunc(podsOf(w.Cluster), func(pod *corev1.Pod) bool { return !serving(pod) })
		if len(pods) == 0 {
			return nil
		}
		pod := pods[random.IntN(len(pods))]
		log = append(log, fmt.Sprint(verb, " ", cmp.Or(value, pod.Name)))
		switch verb {
		case "image":
			w.edit(image(value))
		case "replicas":
			w.edit(replicas(int32(value[0] - '0')))
		case "cpu":
			w.edit(cpu(value))
		case "grow":
			gibibytes++
			w.edit(storage(fmt.Sprint(gibibytes, "Gi")))
		case "pause", "resume":
			w.edit(paused(verb == "pause"))
		case "cordon":
			w.cordon(pod.Name)
		case "uncordon":
			return uncordonAll(w.Cluster)
		case "restart":
			w.editPod(pod.Name, askToRestart)
		default:
			return w.Delete(pod)
		}
		return nil
	}
	for range 6 {
		require.NoError(t, happen(w.Cluster))
		// The next event comes just after one of the operator's writes to the set or its pods.
		s.interrupt, s.trigger = happen, func(step plan.Step) bool {
			return step.Verb != plan.Status && step.Ref.GVK != kube.PersistentVolumeClaimKind.GVK && random.IntN(3) == 0
		}
		w.after([]time.Duration{0, 3 * time.Second, 30 * time.Second, 15 * time.Minute}[random.IntN(4)])
	}

	s.trigger = nil
	log = append(log, "mend")
	require.NoError(t, uncordonAll(w.Cluster))
	tag := []string{"1", "4"}[random.IntN(2)]
	w.edit(image(tag), cpu("100m"), paused(false), func(s *DatabaseSpec) { s.Retry = "1" }).settle().requireCurrent()
	size := int(*w.db().Spec.Replicas)
	assert.Equal(t, slices.Repeat([]string{tag}, size), strings.Fields(w.tags()))
	assert.Equal(t, slices.Repeat([]string{"100m"}, size), w.cpus())
	assert.Equal(t, slices.Repeat([]string{fmt.Sprint(gibibytes, "Gi")}, size), w.capacities()[:size])
	assert.Len(t, s.members, size)
}
