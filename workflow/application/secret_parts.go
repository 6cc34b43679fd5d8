package application

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// A Secret holds 1 MiB. A value that does not fit in the [secretStore]'s is cut into parts,
// each a Secret of its own. They are written before the index, which has a digest of each
// whole value. So a stop in between makes the value unknown, and never a mix of two.

const (
	// keyParts holds the index: JSON with each such value's digest, by its key.
	keyParts = "parts"
	noParts  = "{}"
	// keyPart is the one key of a part.
	keyPart = "part"
	// indexEntrySize is at least what the index takes for one value.
	indexEntrySize = 128
)

func partLabels(app *oam.Application) labels.Set {
	return labels.Set{labelSecretStore: "of-" + app.Name}
}

func partName(app *oam.Application, key string, number int) string {
	return fmt.Sprintf("%s-%s-%d", secretStoreName(app), strings.ToLower(key), number)
}

func digestOf(value []byte) string { return fmt.Sprintf("%x", sha256.Sum256(value)) }

// split returns the data of the store's own Secret, and that of each part by its name.
func split(app *oam.Application, values map[string][]byte) (data, parts map[string][]byte) {
	data, parts = map[string][]byte{}, map[string][]byte{}
	index := map[string]string{}
	// Journals are written after each call, and so always take a single write.
	room := corev1.MaxSecretSize - len(values[keyJournals]) - indexEntrySize*len(values)
	for _, key := range slices.Sorted(maps.Keys(values)) {
		switch value := values[key]; {
		case key == keyJournals:
			data[key] = value
		case len(value) <= room:
			data[key], room = value, room-len(value)
		default:
			index[key] = digestOf(value)
			for i, part := range slices.Collect(slices.Chunk(value, corev1.MaxSecretSize)) {
				parts[partName(app, key, i)] = part
			}
		}
	}
	if len(index) > 0 {
		data[keyParts], _ = json.Marshal(index) // It has only strings.
	}
	return data, parts
}

// readParts replaces the index in data with the values that it lists, as far as their parts agree with it.
func (s *secretStore) readParts(v *view) error {
	text, indexed := s.data[keyParts]
	if !indexed {
		return nil
	}
	delete(s.data, keyParts)
	listed, err := kube.SecretKind.List(v.ctx, v.reader, plan.Query{Namespace: v.app.Namespace, Labels: partLabels(v.app).AsSelector(), Fresh: true})
	if err != nil {
		return err
	}
	s.parts = map[string]*corev1.Secret{}
	for _, part := range listed {
		s.parts[part.Name] = part
	}
	var index map[string]string
	_ = json.Unmarshal(text, &index) // What it does not list is reported as lost.
	for key, digest := range index {
		var value []byte
		for i := 0; s.parts[partName(v.app, key, i)] != nil && digestOf(value) != digest; i++ {
			value = append(value, s.parts[partName(v.app, key, i)].Data[keyPart]...)
		}
		if digestOf(value) == digest {
			s.data[key] = value
		}
	}
	return nil
}
