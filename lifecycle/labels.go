package lifecycle

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// marks is a set of the labels that one operation ID can have on a pod.
type marks uint16

const (
	operating marks = 1 << iota
	typed
	undo
	keepsTraffic
	preCheck
	preChecked
	preparing
	operate
	operated
	doneType
	postCheck
	postChecked
	completing

	allMarks = completing<<1 - 1
)

// keepTrafficPrefix is the label prefix of [Operation.KeepsTraffic].
const keepTrafficPrefix = "keep-traffic.kubeplan.io"

// prefix returns the label prefix of a single mark.
func (m marks) prefix() string {
	switch m {
	case operating:
		return v1alpha1.PodOperatingLabelPrefix
	case typed:
		return v1alpha1.PodOperationTypeLabelPrefix
	case undo:
		return v1alpha1.PodUndoOperationTypeLabelPrefix
	case keepsTraffic:
		return keepTrafficPrefix
	case preCheck:
		return v1alpha1.PodPreCheckLabelPrefix
	case preChecked:
		return v1alpha1.PodPreCheckedLabelPrefix
	case preparing:
		return v1alpha1.PodPreparingLabelPrefix
	case operate:
		return v1alpha1.PodOperateLabelPrefix
	case operated:
		return v1alpha1.PodOperatedLabelPrefix
	case doneType:
		return v1alpha1.PodDoneOperationTypeLabelPrefix
	case postCheck:
		return v1alpha1.PodPostCheckLabelPrefix
	case postChecked:
		return v1alpha1.PodPostCheckedLabelPrefix
	default:
		return v1alpha1.PodCompletingLabelPrefix
	}
}

// key returns the label of a single mark for an ID.
func (m marks) key(id string) string { return m.prefix() + "/" + id }

// markOf returns the mark with this label prefix, or 0.
func markOf(prefix string) marks {
	if strings.HasSuffix(prefix, ".podopslifecycle.kusionstack.io") || prefix == keepTrafficPrefix {
		for m := operating; m <= completing; m <<= 1 {
			if m.prefix() == prefix {
				return m
			}
		}
	}
	return 0
}

// track is what a pod's labels say about one operation ID.
type track struct {
	id    string
	marks marks
	// kind is the operation's type, from whichever label holds it.
	kind string
}

// has reports whether the ID has any of the marks.
func (t track) has(m marks) bool { return t.marks&m != 0 }

func (t track) hasType() bool { return t.has(typed) && t.kind != "" }

func anyHas(tracks []track, m marks) bool {
	return slices.ContainsFunc(tracks, func(t track) bool { return t.has(m) })
}

// readTracks appends to tracks every ID that has a label, sorted.
func readTracks(tracks []track, labels map[string]string) []track {
	for key, value := range labels {
		prefix, id, _ := strings.Cut(key, "/")
		mark := markOf(prefix)
		if mark == 0 || id == "" {
			continue
		}
		i := slices.IndexFunc(tracks, func(t track) bool { return t.id == id })
		if i < 0 {
			i, tracks = len(tracks), append(tracks, track{id: id})
		}
		t := &tracks[i]
		if mark == typed || mark == doneType && !t.has(typed) {
			t.kind = value
		}
		t.marks |= mark
	}
	slices.SortFunc(tracks, func(a, b track) int { return strings.Compare(a.id, b.id) })
	return tracks
}

func hasKey(labels map[string]string, key string) bool {
	_, ok := labels[key]
	return ok
}

// stamp is the value of a label that records when it was added.
func stamp(now time.Time) string { return strconv.FormatInt(now.UnixNano(), 10) }

// readStamp returns the time in a label's value, or the zero time if there is none.
func readStamp(value string) time.Time {
	if value == "" {
		return time.Time{}
	}
	nanos, err := strconv.ParseInt(value, 10, 64)
	if err != nil {
		return time.Time{}
	}
	return time.Unix(0, nanos).UTC()
}
