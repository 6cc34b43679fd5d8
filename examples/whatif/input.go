package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	utilyaml "k8s.io/apimachinery/pkg/util/yaml"
	strictjson "sigs.k8s.io/json"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
)

// manifest is an object and where it was read.
type manifest struct {
	source string
	object plan.Object
}

// loader reads manifests from files.
type loader struct {
	kinds    map[schema.GroupVersionKind]plan.KindInfo
	stdin    io.Reader
	warnings []string
}

func newLoader(kinds []plan.KindInfo, stdin io.Reader) *loader {
	l := &loader{kinds: map[schema.GroupVersionKind]plan.KindInfo{}, stdin: stdin}
	for _, kind := range kinds {
		l.kinds[kind.GVK] = kind
	}
	return l
}

// load reads files, standard input, and the YAML and JSON files under folders.
func (l *loader) load(paths []string) ([]manifest, error) {
	var manifests []manifest
	read := func(source string, r io.Reader) error {
		objects, err := l.decode(source, r)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		for _, object := range objects {
			manifests = append(manifests, manifest{source, object})
		}
		return nil
	}
	for _, root := range paths {
		var err error
		if root == "-" {
			err = read("standard input", l.stdin)
		} else {
			err = eachFile(root, read)
		}
		if err != nil {
			return nil, err
		}
	}
	return manifests, nil
}

func eachFile(root string, read func(path string, r io.Reader) error) error {
	open := func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		return read(path, file)
	}
	if info, err := os.Stat(root); err != nil || !info.IsDir() {
		return open(root)
	}
	return fs.WalkDir(os.DirFS(root), ".", func(path string, entry fs.DirEntry, err error) error {
		hidden := path != "." && strings.HasPrefix(filepath.Base(path), ".")
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", root, err)
		case entry.IsDir() && hidden:
			return fs.SkipDir
		case entry.IsDir(), hidden, !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		return open(filepath.Join(root, path))
	})
}

func (l *loader) decode(source string, r io.Reader) ([]plan.Object, error) {
	text := transform.NewReader(r, unicode.BOMOverride(transform.Nop))
	documents := utilyaml.NewYAMLReader(bufio.NewReader(text))
	var objects []plan.Object
	for number := 1; ; number++ {
		document, err := documents.Read()
		if errors.Is(err, io.EOF) {
			return objects, nil
		}
		if err == nil && !json.Valid(document) {
			document, err = yaml.YAMLToJSONStrict(document)
		}
		if err == nil {
			objects, err = l.appendObjects(objects, source, document, schema.GroupVersionKind{})
		}
		if err != nil {
			return nil, fmt.Errorf("document %d: %w", number, err)
		}
	}
}

// appendObjects adds the object in data, or the items of a list. The items of a
// typed list, such as a PodList, may leave out the kind that it implies.
func (l *loader) appendObjects(objects []plan.Object, source string, data []byte, implied schema.GroupVersionKind) ([]plan.Object, error) {
	data = bytes.TrimSpace(data)
	if string(data) == "null" {
		return objects, nil
	}
	if !bytes.HasPrefix(data, []byte("{")) {
		return nil, errors.New("this is not a Kubernetes object: it must be a mapping with apiVersion and kind")
	}
	var head struct {
		APIVersion string          `json:"apiVersion"`
		Kind       string          `json:"kind"`
		Items      json.RawMessage `json:"items"`
	}
	if err := strictjson.UnmarshalCaseSensitivePreserveInts(data, &head); err != nil {
		return nil, err
	}
	gvk := schema.FromAPIVersionAndKind(head.APIVersion, head.Kind)
	if gvk.Empty() {
		gvk = implied
	}
	itemKind, isList := strings.CutSuffix(gvk.Kind, "List")
	if !isList || head.Items == nil && itemKind != "" {
		object, err := l.object(source, data, gvk)
		return append(objects, object), err
	}
	var items []json.RawMessage
	if head.Items != nil && json.Unmarshal(head.Items, &items) != nil {
		return nil, errors.New("items: must be a list of objects")
	}
	for i, item := range items {
		var err error
		if objects, err = l.appendObjects(objects, source, item, gvk.GroupVersion().WithKind(itemKind)); err != nil {
			return nil, fmt.Errorf("items[%d]: %w", i, err)
		}
	}
	return objects, nil
}

// object decodes one object as a tree, so that it stays as it was written.
func (l *loader) object(source string, data []byte, gvk schema.GroupVersionKind) (plan.Object, error) {
	tree := &unstructured.Unstructured{}
	repeated, err := strictjson.UnmarshalStrict(data, &tree.Object, strictjson.DisallowDuplicateFields)
	ref := plan.Ref{GVK: gvk, Namespace: tree.GetNamespace(), Name: tree.GetName()}
	if err := errors.Join(append(repeated, err)...); err != nil {
		return nil, fmt.Errorf("%s: %w", ref, err)
	}
	tree.SetGroupVersionKind(gvk)
	if kind := l.kinds[gvk]; kind.New != nil {
		unknown, err := strictjson.UnmarshalStrict(data, kind.New(), strictjson.DisallowUnknownFields)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", ref, err)
		}
		for _, field := range unknown {
			l.warnings = append(l.warnings, fmt.Sprintf("%s: %s: %v", source, ref, field))
		}
	}
	return tree, nil
}
