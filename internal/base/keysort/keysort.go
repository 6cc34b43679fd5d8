// Package keysort sorts long lists in linear time, looking at each item once.
//
// A comparison sort visits an item many times, and thousands of Kubernetes objects
// do not fit in a processor's cache.
package keysort

import (
	"bytes"
	"encoding/binary"
	"slices"
	"strings"
	"time"
)

// Key is a list of values, encoded so that its bytes compare as the values do, the
// first difference deciding. Each method appends a value.
type Key []byte

// Bool puts false first.
func (k Key) Bool(b bool) Key {
	if b {
		return append(k, 1)
	}
	return append(k, 0)
}

// Int puts the lower first. Pass ^n to put the higher first.
func (k Key) Int(n int64) Key { return binary.BigEndian.AppendUint64(k, uint64(n)^1<<63) }

// Time puts the earlier first.
func (k Key) Time(t time.Time) Key {
	return binary.BigEndian.AppendUint32(k.Int(t.Unix()), uint32(t.Nanosecond()))
}

// Text orders as [strings.Compare] does.
func (k Key) Text(s string) Key {
	// Two zeros end the text, and sort before anything that could continue it.
	return append(append(k, strings.ReplaceAll(s, "\x00", "\x00\x01")...), 0, 0)
}

// Sort orders items by the key that appendKey appends for each. Equal ones keep their
// order. The keys together must be under 4 GiB.
func Sort[T any](items []T, appendKey func(Key, T) Key) {
	if len(items) < 2 {
		return
	}
	var keys Key
	spans := make([]span, 2*len(items))
	for i, item := range items {
		from := len(keys)
		keys = appendKey(keys, item)
		spans[i] = span{item: uint32(i), from: uint32(from), to: uint32(len(keys))}
		if i == 0 {
			const slack = 4 // for names that end in a longer number than the first
			keys = slices.Grow(keys, (len(keys)+slack)*len(items))
		}
	}
	keys.sort(spans[:len(items)], spans[len(items):])
	unsorted := slices.Clone(items)
	for i := range items {
		items[i] = unsorted[spans[i].item]
	}
}

// span is the part of an item's key that has not been sorted by yet.
type span struct{ item, from, to uint32 }

// few is how many spans are quicker to compare than to deal into piles.
const few = 12

// sort is a radix sort: it deals the spans into piles by the first byte in which
// they differ, and sorts each pile by the rest. Spare is as long as spans.
func (k Key) sort(spans, spare []span) {
	if len(spans) <= few {
		slices.SortStableFunc(spans, func(a, b span) int { return bytes.Compare(k[a.from:a.to], k[b.from:b.to]) })
		return
	}
	shared := k.sharedPrefix(spans)
	// Pile 0 is for the keys that end there.
	pileOf := func(s span) int {
		if s.from+shared == s.to {
			return 0
		}
		return 1 + int(k[s.from+shared])
	}
	var next [257]int
	lowest, highest := len(next), 0
	for _, s := range spans {
		pile := pileOf(s)
		next[pile]++
		lowest, highest = min(lowest, pile), max(highest, pile)
	}
	for pile, start := lowest, 0; pile <= highest; pile++ {
		next[pile], start = start, start+next[pile]
	}
	for _, s := range spans {
		pile := pileOf(s)
		spare[next[pile]] = span{item: s.item, from: s.from + shared + 1, to: s.to}
		next[pile]++
	}
	copy(spans, spare)
	for pile, start := lowest, 0; pile <= highest; pile++ {
		end := next[pile]
		if pile > 0 && end-start > 1 {
			k.sort(spans[start:end], spare[start:end])
		}
		start = end
	}
}

func (k Key) sharedPrefix(spans []span) uint32 {
	prefix := k[spans[0].from:spans[0].to]
	for _, s := range spans {
		for !bytes.HasPrefix(k[s.from:s.to], prefix) {
			prefix = prefix[:len(prefix)-1]
		}
		if len(prefix) == 0 {
			break
		}
	}
	return uint32(len(prefix))
}
