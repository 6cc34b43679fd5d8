package main

import (
	"bytes"
	"cmp"
	"fmt"
	"regexp"
	"sort"
	"strconv"
	"strings"

	yamlnodes "go.yaml.in/yaml/v3"
)

var (
	looksLikeJSON = regexp.MustCompile(`^\s*(\{\s*["}]|\{?\s*/[/*])`)
	errorLine     = regexp.MustCompile(`line (\d+)`)
	unknownAnchor = regexp.MustCompile(`unknown anchor '(.*)'`)
	keyOfLine     = regexp.MustCompile(`^[\s\pZ-]*([\w./-]+):(?:[\s\pZ]|$)`)
)

// syntaxCause is a mistake that a line shows, and that the parser's message does not name.
type syntaxCause struct {
	line   *regexp.Regexp
	advice string
}

var syntaxCauses = []syntaxCause{
	{regexp.MustCompile(`^ *\t`), "it is indented with a tab; YAML needs spaces"},
	{regexp.MustCompile(`(^[ -]*|:)[^\PZ ]`), "it has a no-break or wide space, as text from a web page may; YAML needs plain spaces"},
	{regexp.MustCompile(`[^\PC\t\r\n\x{85}\p{Cf}\p{Co}]`), `it has a control character; remove it, or write it as in "\e"`},
	{regexp.MustCompile("^ *```"), "this is a Markdown fence; remove it"},
}

// explainSyntax says why a text is neither YAML nor JSON.
func explainSyntax(text []byte, yamlErr, jsonErr error) error {
	if looksLikeJSON.Match(text) && !bytes.Contains(text, []byte("\n---")) {
		return jsonErr
	}
	starts, causes, line := lineStarts(text), syntaxCauses, 1
	if found := errorLine.FindStringSubmatch(yamlErr.Error()); found != nil {
		line, _ = strconv.Atoi(found[1])
	}
	// The parser gives the line of the mistake, or that of a value next to it.
	first, last := line-1, line+2
	if found := unknownAnchor.FindStringSubmatch(yamlErr.Error()); found != nil {
		// Here it gives no line, and quotes what may be a password.
		first, last = 1, len(starts)
		causes = []syntaxCause{{regexp.MustCompile(`\*` + regexp.QuoteMeta(found[1])), "this alias has no anchor; put text that starts with * in quotes"}}
	}
	if message := yamlErr.Error(); strings.Contains(message, "tab character") || strings.Contains(message, "control characters") {
		// Here it gives no line, or the first of a long value, which may hold tabs rightly.
		first = sort.Search(len(starts), func(lines int) bool {
			_, err := checkYAML(text[:starts[lines]])
			return err != nil && err.Error() == message
		})
		last = first
	}
	for line := max(first, 1); line <= min(last, len(starts)-1); line++ {
		content := text[starts[line-1]:starts[line]]
		for _, cause := range causes {
			if !cause.line.Match(content) {
				continue
			}
			var key []byte
			if found := keyOfLine.FindSubmatch(content); found != nil {
				key = found[1]
			}
			object := refOfNode(lastObject(text[:starts[line-1]]))
			return fmt.Errorf("line %d: %s: %s: %s", line, describe(object), cmp.Or(string(key), "a value"), cause.advice)
		}
	}
	return yamlErr
}

// lastObject returns the object in which a text ends, or nil.
func lastObject(text []byte) (object *yamlnodes.Node) {
	for decoder := yamlnodes.NewDecoder(bytes.NewReader(text)); ; {
		var document yamlnodes.Node
		if decoder.Decode(&document) != nil {
			return object
		}
		object = document.Content[0]
		if items := valueOf(object, "items").Content; len(items) > 0 {
			object = items[len(items)-1]
		}
	}
}
