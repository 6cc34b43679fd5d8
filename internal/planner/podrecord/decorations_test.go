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
	seen := podrecord.Spellings{}
	for text, want := range spellings {
		assert.Equal(t, want, seen.Canonical(text), text)
	}
	assert.Zero(t, testing.AllocsPerRun(10, func() { seen.Canonical(sorted) }))
}
