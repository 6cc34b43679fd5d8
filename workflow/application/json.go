package application

import (
	"bytes"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"strings"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	utiljson "k8s.io/apimachinery/pkg/util/json"
)

// treeOf decodes properties or a manifest. Absent ones are a nil map.
func treeOf(raw *runtime.RawExtension) (tree map[string]any, err error) {
	if raw == nil {
		return nil, nil
	}
	data, err := raw.MarshalJSON()
	if err != nil {
		return nil, err
	}
	if utiljson.Unmarshal(data, &tree) != nil {
		return nil, errors.New("must be a map")
	}
	return tree, nil
}

// manifestOf has a nil Object for a record that cannot be read, so that nothing is removed on its account.
func manifestOf(raw *runtime.RawExtension) *unstructured.Unstructured {
	fields, _ := treeOf(raw)
	return &unstructured.Unstructured{Object: fields}
}

func rawOf(value any) (*runtime.RawExtension, error) {
	data, err := json.Marshal(value)
	return &runtime.RawExtension{Raw: data}, err
}

// decode fills a struct from anything that encodes as JSON. It returns the name of
// a field that the struct does not have, if there is one.
func decode(from, into any) (unknown string, err error) {
	data, err := json.Marshal(from)
	if err != nil {
		return "", err
	}
	if err := utiljson.Unmarshal(data, into); err != nil {
		return "", wordTypeError(data, into, err)
	}
	strict := json.NewDecoder(bytes.NewReader(data))
	strict.DisallowUnknownFields()
	if err := strict.Decode(into); err != nil {
		unknown = strings.TrimPrefix(err.Error(), "json: unknown field ")
	}
	return unknown, nil
}

// wordTypeError names the field and the JSON type that it needs, and no Go type.
func wordTypeError(data []byte, into any, cause error) error {
	var mismatch *json.UnmarshalTypeError
	if !errors.As(json.Unmarshal(data, into), &mismatch) {
		return cause
	}
	kind := mismatch.Type.Kind().String()
	want, known := map[string]string{"slice": "a list", "struct": "a map", "map": "a map", "string": "a string", "bool": "true or false"}[kind]
	if !known {
		want = "a whole number"
	}
	return errors.New(strings.TrimSpace(fmt.Sprintf("%s must be %s, not %s", mismatch.Field, want, mismatch.Value)))
}

// canonical returns JSON with sorted keys, inside raw extensions too.
func canonical(value any) ([]byte, error) {
	data, err := json.Marshal(value)
	if err != nil {
		return nil, err
	}
	var tree any
	if err := utiljson.Unmarshal(data, &tree); err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

// hashOf returns 16 hex digits. They are stored in clusters, and must never change.
func hashOf(value any) (string, error) {
	data, err := canonical(value)
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:8]), err
}

func sameJSON(a, b any) (bool, error) {
	first, err := hashOf(a)
	if err != nil {
		return false, err
	}
	second, err := hashOf(b)
	return first == second, err
}
