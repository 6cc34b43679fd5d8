package main

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// A snapshot is one JSON list, and nearly all of it is pods that a server wrote. Those are
// decoded as the file streams by, so that it is never in memory whole. Everything else,
// faults included, is left to be read as in any other file.

// windowBytes is how much of a list is looked at together.
const windowBytes = 4 << 20

// fileText is a file, with the pods that could be decoded on the way apart from it.
type fileText struct {
	pods []plan.Object
	// rest has an empty object in place of each pod, so that items keep their numbers.
	rest bytes.Buffer
	gaps []gap
}

// gap is where a pod was in the rest of its file.
type gap struct{ offset, lineEnds int }

// readText reads a file, of about the given size.
func (l *loader) readText(r io.Reader, size int) (*fileText, error) {
	text, in := &fileText{}, bufio.NewReaderSize(r, min(cmp.Or(size, windowBytes), windowBytes))
	window, err := peek(in)
	if used, implied := startOfItems(window); l.whole && err == nil {
		text.rest.Write(window[:used])
		for used > 0 && err == nil {
			_, _ = in.Discard(used) // These bytes are in its buffer.
			window, err = peek(in)
			used = text.addItems(window, implied)
		}
	}
	if err != nil {
		return nil, err
	}
	if text.rest.Len() == 0 {
		text.rest.Grow(size + bytes.MinRead)
	}
	_, err = text.rest.ReadFrom(in)
	return text, err
}

// addItems adds the whole objects that a window begins with, and returns the bytes that they take.
func (f *fileText) addItems(window []byte, implied schema.GroupVersionKind) (used int) {
	for decoder := newPodDecoder(); ; {
		start := len(window) - len(bytes.TrimLeft(window[used:], ", \t\r\n"))
		item := decoder.next(window[start:])
		if item == nil {
			return used
		}
		f.rest.Write(window[used:start])
		if pod := serverPod(decoder, item, implied); pod != nil {
			f.pods = append(f.pods, pod)
			f.gaps = append(f.gaps, gap{offset: f.rest.Len(), lineEnds: bytes.Count(item.text, []byte("\n"))})
			f.rest.WriteString("{}")
		} else {
			f.rest.Write(item.text)
		}
		used = start + len(item.text)
	}
}

// documents returns the rest as JSON. Its error counts lines as the file does.
func (f *fileText) documents() ([][]byte, error) {
	rest := f.rest.Bytes()
	documents, err := splitDocuments(rest)
	if err == nil || len(f.gaps) == 0 {
		return documents, err
	}
	var spaced []byte
	copied := 0
	for _, gap := range f.gaps {
		spaced = append(append(spaced, rest[copied:gap.offset]...), strings.Repeat("\n", gap.lineEnds)...)
		copied = gap.offset
	}
	return splitDocuments(append(spaced, rest[copied:]...))
}

func peek(in *bufio.Reader) ([]byte, error) {
	window, err := in.Peek(in.Size())
	if errors.Is(err, io.EOF) {
		return window, nil
	}
	return window, err
}

// startOfItems returns the offset just inside the items of a JSON list, or else 0, and the kind
// that the list implies for them. Unlike an API server, kubectl states the list's kind last.
func startOfItems(text []byte) (offset int, implied schema.GroupVersionKind) {
	decoder := json.NewDecoder(bytes.NewReader(text))
	next := func() json.Token {
		token, _ := decoder.Token() // After an error it is nil.
		return token
	}
	if next() != json.Delim('{') {
		return 0, implied
	}
	stated := map[json.Token]string{}
	for key := next(); key != "items"; key = next() {
		var value any
		if _, isKey := key.(string); !isKey || decoder.Decode(&value) != nil {
			return 0, implied
		}
		stated[key] = asText(value)
	}
	itemKind, isList := strings.CutSuffix(stated["kind"], "List")
	mayBeKubectls := stated["kind"] == "" && stated["apiVersion"] == "v1"
	if next() != json.Delim('[') || !isList && !mayBeKubectls {
		return 0, implied
	}
	return int(decoder.InputOffset()), schema.FromAPIVersionAndKind(stated["apiVersion"], itemKind)
}

// serverPod returns the pod in an item, or nil unless it is one that a server wrote and has no fault.
func serverPod(decoder *podDecoder, item *jsonValue, implied schema.GroupVersionKind) plan.Object {
	if implied != kube.PodKind.GVK && !bytes.Contains(item.text, []byte(`"Pod"`)) {
		return nil
	}
	pod := decoder.decode(item)
	if pod == nil || pod.Name == "" || cmp.Or(pod.GroupVersionKind(), implied) != kube.PodKind.GVK || !isFromServer(pod) {
		return nil
	}
	return tidy(pod, kube.PodKind.GVK)
}
