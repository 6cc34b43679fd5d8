package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
	"unicode/utf8"

	"sigs.k8s.io/yaml"
)

// lineBreak matches what the YAML parser counts as one.
var lineBreak = regexp.MustCompile(`\r\n|[\r\n\x{85}\x{2028}\x{2029}]`)

// splitDocuments returns each document of a file as JSON, read as kubectl reads it.
func splitDocuments(text []byte) ([][]byte, error) {
	if !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
		return nil, errors.New("it is not UTF-8, nor UTF-16 with a byte order mark; save it as UTF-8")
	}
	if document := unindented(text); json.Valid(document) {
		return [][]byte{document}, nil
	}
	// Files that were joined keep their byte order marks.
	text = bytes.ReplaceAll(text, []byte("\n\ufeff"), []byte("\n"))
	documents, jsonErr := jsonStream(text)
	if jsonErr == nil {
		return documents, nil
	}
	firstLines, err := checkYAML(text)
	if syntax := (syntaxError{}); errors.As(err, &syntax) {
		return nil, explainSyntax(text, syntax.error, jsonErr)
	} else if err != nil {
		return nil, err
	}
	documents = make([][]byte, len(firstLines))
	starts, end := lineStarts(text), len(text)
	for i := len(firstLines) - 1; i >= 0; i-- {
		start := starts[firstLines[i]-1]
		documents[i], err = yaml.YAMLToJSON(text[start:end])
		if err != nil && strings.Contains(err.Error(), "excessive aliasing") {
			return nil, fmt.Errorf("line %d: nearly all of this document comes from aliases, which kubectl refuses too; write the content out, or split the document", firstLines[i])
		} else if err != nil {
			return nil, fmt.Errorf("document %d: %w", i+1, err)
		}
		end = start
	}
	return documents, nil
}

// lineStarts returns the offset of each line, and then that of the end.
func lineStarts(text []byte) []int {
	starts := []int{0}
	for _, found := range lineBreak.FindAllIndex(text, -1) {
		starts = append(starts, found[1])
	}
	return append(starts, len(text))
}

// unindented drops the spaces that begin a line. In JSON they mean nothing, yet they
// are over half of what kubectl writes, and the decoder goes over each several times.
func unindented(text []byte) []byte {
	size := 0
	for line := range bytes.Lines(text) {
		size += len(bytes.TrimLeft(line, " "))
	}
	if size == len(text) {
		return text
	}
	out := make([]byte, 0, size)
	for line := range bytes.Lines(text) {
		out = append(out, bytes.TrimLeft(line, " ")...)
	}
	return out
}

// jsonStream splits JSON values that follow each other, as jq writes them.
func jsonStream(text []byte) (documents [][]byte, err error) {
	for decoder := json.NewDecoder(bytes.NewReader(text)); ; {
		var document json.RawMessage
		start := decoder.InputOffset()
		err := decoder.Decode(&document)
		if errors.Is(err, io.EOF) {
			return documents, nil
		}
		// A decoder's own offsets leave out the space between values.
		if syntax := (*json.SyntaxError)(nil); err != nil && errors.As(json.Unmarshal(text[start:], &document), &syntax) {
			return nil, fmt.Errorf("line %d: this is not valid JSON: %w", 1+bytes.Count(text[:start+max(syntax.Offset-1, 0)], []byte("\n")), syntax)
		} else if err != nil {
			return nil, err
		}
		documents = append(documents, document)
	}
}
