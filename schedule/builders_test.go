package schedule_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/kubeplan/kubeplan/schedule"
)

type shares = map[string]int32

func target(name, region string, room int) schedule.Target {
	return schedule.Target{Name: name, Region: region, Free: corev1.ResourceList{corev1.ResourcePods: *resource.NewQuantity(int64(room), resource.DecimalSI)}}
}

func resources(pairs ...string) corev1.ResourceList {
	list := corev1.ResourceList{}
	for i := 0; i < len(pairs); i += 2 {
		list[corev1.ResourceName(pairs[i])] = resource.MustParse(pairs[i+1])
	}
	return list
}

func weigh(weight int64, names ...string) schedule.StaticWeight {
	return schedule.StaticWeight{Targets: schedule.Affinity{Names: names}, Weight: weight}
}

func byRegion(least, most int) schedule.Spread {
	return schedule.Spread{Field: schedule.FieldRegion, Min: least, Max: most}
}

func current(s shares) (list []schedule.Share) {
	for name, replicas := range s {
		list = append(list, schedule.Share{Name: name, Replicas: replicas})
	}
	return list
}

func sharesOf(p schedule.Placement) shares {
	s := shares{}
	for _, share := range p.Shares {
		s[share.Name] = share.Replicas
	}
	return s
}

func place(t testing.TB, targets []schedule.Target, w schedule.Workload) schedule.Placement {
	p, err := schedule.Place(schedule.PlaceInput{Targets: targets, Workload: w})
	require.NoError(t, err)
	return p
}

func newFleet(t testing.TB, targets []schedule.Target) *schedule.Fleet {
	fleet, err := schedule.NewFleet(targets)
	require.NoError(t, err)
	return fleet
}

func explain(t testing.TB, targets []schedule.Target, w schedule.Workload) schedule.Explanation {
	e, err := newFleet(t, targets).Explain(w)
	require.NoError(t, err)
	return e
}
