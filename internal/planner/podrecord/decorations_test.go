package podrecord_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
)

const sorted = `[{"name":"a","revision":"a-1"},{"name":"b","revision":"b-1"}]`

var spellings = map[string]string{
	sorted: sorted,
	`[{"name":"b","revision":"b-1"},{"name":"a","revision":"a-1"}]`:        sorted,
	`[ {"revision":"a-1","name":"a"}, {}, {"name":"b","revision":"b-1"} ]`: sorted,
	`[]`: "", `null`: "", `"}]`: "", `[{"name":"a"`: "",
}

func TestCanonical(t *testing.T) {
	for text, want := range spellings {
		assert.Equal(t, want, podrecord.CanonicalDecorations(text), text)
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { podrecord.CanonicalDecorations(sorted) }))
}

func FuzzCanonical(f *testing.F) {
	for text := range spellings {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		var want string
		if set := podrecord.ParseDecorations(text); len(set) > 0 {
			want = set.String()
		}
		assert.Equal(t, want, podrecord.CanonicalDecorations(text))
	})
}
