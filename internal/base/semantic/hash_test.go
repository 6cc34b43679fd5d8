package semantic_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/base/semantic"
)

func TestHash(t *testing.T) {
	type older struct {
		Name  string `json:"name"`
		Image string `json:"image"`
	}
	type wrapped struct {
		older
		Paused bool   `json:"paused"`
		Cache  string `json:"-"`
	}
	type byPointer struct{ *older }
	type tagged struct {
		older `json:"inner"`
	}
	type hiding struct {
		Image string `json:"image"`
		older
	}
	db := corev1.Container{Name: "db", Image: "db:1"}
	cpu := func(amount string) corev1.ResourceList { return corev1.ResourceList{"cpu": resource.MustParse(amount)} }
	tests := map[string]struct {
		a, b any
		same bool
	}{
		"a type gains fields":           {older{"db", "db:1"}, db, true},
		"fields move to an inlined one": {wrapped{older: older{"db", "db:1"}, Cache: "x"}, &db, true},
		"empty is as missing": {db, corev1.Container{
			Name: "db", Image: "db:1", Args: []string{}, Resources: corev1.ResourceRequirements{Limits: corev1.ResourceList{}},
		}, true},
		"an embedded pointer is inlined":  {byPointer{&older{"db", "db:1"}}, db, true},
		"an embedded struct with a name":  {tagged{older{"db", "db:1"}}, map[string]older{"inner": {"db", "db:1"}}, true},
		"an outer field hides an inner":   {hiding{"db:1", older{"db", "other"}}, db, true},
		"a zero comes back from JSON":     {corev1.ResourceFieldSelector{}, corev1.ResourceFieldSelector{Divisor: resource.MustParse("0")}, true},
		"a quantity is respelt":           {cpu("0.5"), cpu("500m"), true},
		"a quantity changes":              {cpu("1"), cpu("2"), false},
		"a pointer to zero is set":        {corev1.SecurityContext{}, corev1.SecurityContext{RunAsUser: ptr.To[int64](0)}, false},
		"so is one to an empty struct":    {corev1.Volume{}, corev1.Volume{VolumeSource: corev1.VolumeSource{EmptyDir: &corev1.EmptyDirVolumeSource{}}}, false},
		"and a label with an empty value": {map[string]string{}, map[string]string{"canary": ""}, false},
		"order in a list counts":          {[]string{"a", ""}, []string{"", "a"}, false},
		"large numbers are exact":         {int64(1 << 60), int64(1<<60 + 1), false},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			a, err := semantic.Hash(tc.a)
			require.NoError(t, err)
			b, err := semantic.Hash(tc.b)
			require.NoError(t, err)
			assert.Equal(t, tc.same, a == b)
		})
	}
}

func TestHashRefusesWhatItCannotSee(t *testing.T) {
	type loop struct{ Next *loop }
	type app struct{ Image string }
	type sidecar struct{ Image string }
	type both struct {
		app
		sidecar
	}
	cycle := &loop{}
	cycle.Next = cycle
	for want, value := range map[string]any{"export": struct{ image string }{"db:1"}, "cycle": cycle, "func": func() {}, "two fields": both{app{"a"}, sidecar{"b"}}} {
		_, err := semantic.Hash(value)
		assert.ErrorContains(t, err, want)
	}
}
