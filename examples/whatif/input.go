package main

import (
	"bufio"
	"bytes"
	"cmp"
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
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/examples/samples"
	"github.com/kubeplan/kubeplan/plan"
)

// Limits of the input, all above what a cluster can hold.
const (
	maxFileBytes   = 4 << 30
	maxObjectBytes = 16 << 20
	maxDepth       = 256
)

// readBytes is how much is asked of the system at once.
const readBytes = 64 << 10

var (
	errFileTooLarge   = fmt.Errorf("it is larger than %d GiB; split it", maxFileBytes>>30)
	errObjectTooLarge = fmt.Errorf("it is larger than %d MiB, which no cluster stores", maxObjectBytes>>20)
	errTooDeep        = fmt.Errorf("it is nested more than %d deep", maxDepth)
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
	work     *progress
	warnings []string
	// refusals end the run, once all of a change's files are read.
	refusals    []error
	servedKinds *servedKinds
	// unknownKinds holds those that were met.
	unknownKinds sets.Set[schema.GroupVersionKind]
	// namespace is that of the manifests that name none, if not "default".
	namespace string
	// served holds a live cluster's kinds that the engines do not know.
	served []plan.KindInfo
	// onlyTyped is set if no object is shown or applied, so that none need stay as it was written.
	onlyTyped bool
	// generated counts the objects that were given a name.
	generated int
	change    changeKind
	// source names the file being read. It is a snapshot, and not a patch, if whole is set.
	source string
	whole  bool
}

func newLoader(kinds []plan.KindInfo, stdin io.Reader, work *progress) *loader {
	l := &loader{kinds: map[schema.GroupVersionKind]plan.KindInfo{}, stdin: stdin, work: work, unknownKinds: sets.New[schema.GroupVersionKind]()}
	l.servedKinds = newServedKinds(kinds)
	for _, kind := range kinds {
		l.kinds[kind.GVK] = kind
	}
	return l
}

// useCluster takes in the kinds that a live cluster serves, and its context's namespace.
func (l *loader) useCluster(served []plan.KindInfo, namespace string) {
	l.namespace = cmp.Or(l.namespace, namespace)
	l.servedKinds.live = gvksOf(served)
	known := sets.New[schema.GroupKind]()
	for gvk := range l.kinds {
		known.Insert(gvk.GroupKind())
	}
	for _, kind := range served {
		if !known.Has(kind.GVK.GroupKind()) {
			l.served, l.kinds[kind.GVK] = append(l.served, kind), kind
		}
	}
}

// load reads files, standard input, and the YAML and JSON files under folders.
func (l *loader) load(c change) ([]manifest, error) {
	var manifests []manifest
	read := func(source string, r io.Reader, size int64) error {
		l.source, l.whole, l.change = source, c.kind == load, c.kind
		objects, err := l.read(r, size)
		if err != nil {
			return fmt.Errorf("%s: %w", source, err)
		}
		for _, object := range objects {
			manifests = append(manifests, manifest{source, object})
		}
		return nil
	}
	for _, root := range c.paths {
		var err error
		before := len(manifests)
		switch {
		case c.builtIn:
			data, _ := samples.Files.ReadFile(root) // The path came from listing them.
			err = read(root, bytes.NewReader(data), 0)
		case root == "-":
			root = "standard input"
			err = read(root, l.stdin, 0)
		default:
			err = eachFile(root, read)
		}
		if err != nil {
			return nil, err
		}
		if len(manifests) == before {
			l.warnings = append(l.warnings, root+": it holds no object")
		}
	}
	l.checkKinds(manifests)
	return manifests, errors.Join(l.refusals...)
}

func eachFile(root string, read func(path string, r io.Reader, size int64) error) error {
	open := func(path string) error {
		file, err := os.Open(path)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err != nil {
			return err
		}
		return read(path, file, info.Size())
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
		case entry.IsDir():
			return refuseSources(filepath.Join(root, path))
		case hidden, !slices.Contains([]string{".yaml", ".yml", ".json"}, strings.ToLower(filepath.Ext(path))):
			return nil
		}
		return open(filepath.Join(root, path))
	})
}

// refuseSources refuses a folder whose files are not what gets applied.
func refuseSources(folder string) error {
	for _, source := range []struct{ file, command string }{
		{"kustomization.yaml", "kubectl kustomize"}, {"kustomization.yml", "kubectl kustomize"}, {"Kustomization", "kubectl kustomize"},
		{"Chart.yaml", "helm template"},
	} {
		if _, err := os.Stat(filepath.Join(folder, source.file)); err == nil {
			return fmt.Errorf("%s has a %s, so its files are not what gets applied; run %s %[1]s > built.yaml, and give that file", folder, source.file, source.command)
		}
	}
	return nil
}

// read decodes one file, of about the given size.
func (l *loader) read(r io.Reader, size int64) ([]plan.Object, error) {
	if size > maxFileBytes {
		return nil, errFileTooLarge
	}
	decoded := transform.NewReader(bufio.NewReaderSize(r, readBytes), unicode.BOMOverride(transform.Nop))
	limited := &io.LimitedReader{R: decoded, N: maxFileBytes + 1}
	text, err := l.readText(limited, int(size))
	if err != nil {
		return nil, err
	} else if limited.N == 0 {
		return nil, errFileTooLarge
	}
	documents, err := text.documents()
	if err != nil {
		return nil, err
	}
	objects := text.pods
	for _, pod := range objects {
		l.accept(pod, refOf("", pod))
	}
	for i, document := range documents {
		objects, err = l.appendObjects(objects, document, schema.GroupVersionKind{}, 0)
		if err != nil && len(documents) > 1 {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		} else if err != nil {
			return nil, err
		}
	}
	return objects, nil
}
