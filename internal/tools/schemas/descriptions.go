package main

import (
	"go/ast"
	"go/parser"
	"go/token"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// comments holds the doc comments of struct fields, each as one line.
type comments map[string]bool

// readComments collects the field comments of the Go files under a folder.
func readComments(folder string) (comments, error) {
	found := comments{}
	err := filepath.WalkDir(folder, func(path string, _ fs.DirEntry, err error) error {
		if err != nil || filepath.Ext(path) != ".go" {
			return err
		}
		file, err := parser.ParseFile(token.NewFileSet(), path, nil, parser.ParseComments)
		if err != nil {
			return err
		}
		for node := range ast.Preorder(file) {
			if field, ok := node.(*ast.Field); ok && field.Doc != nil {
				lines := slices.DeleteFunc(strings.Split(field.Doc.Text(), "\n"), isMarker)
				found[oneLine(strings.Join(lines, " "))] = true
			}
		}
		return nil
	})
	return found, err
}

func isMarker(line string) bool { return strings.HasPrefix(line, "+") }

// oneLine drops the source's line breaks, since kubectl explain wraps text itself.
func oneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// keepDescriptions removes every description but the kind's own and these comments. Those
// of Kubernetes' types would make a CRD with a pod template too large for kubectl apply.
func (c comments) keepDescriptions(root schema) {
	ofKind, _ := root["description"].(string)
	visit(root, func(node schema) {
		text, _ := node["description"].(string)
		delete(node, "description")
		if text = oneLine(text); text != "" && c[text] {
			node["description"] = text
		}
	})
	root["description"] = oneLine(ofKind)
}
