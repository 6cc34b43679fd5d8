// Package embedded edits a JSON or YAML document that is held in a string, and
// changes as little of its text as it can. No error quotes the document, which may
// be a Secret's.
package embedded

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Operation is one edit of a document.
type Operation struct {
	Op   tree.Op
	Path tree.Pointer
	// Value comes from [Canonical].
	Value []byte
}

func (o Operation) apply(root, value *yaml.Node) (*yaml.Node, error) {
	root, err := tree.Edit[*yaml.Node](nodes{}, root, o.Op, o.Path, value)
	if err != nil {
		return nil, fmt.Errorf("%s %s: %w", o.Op, o.Path, err)
	}
	return root, nil
}

// nodes is the [tree.Model] of both formats, since YAML's nodes keep keys in order.
type nodes struct{}

const (
	nullTag   = "!!null"
	stringTag = "!!str"
	mergeTag  = "!!merge"
)

func (nodes) Shape(node *yaml.Node) tree.Shape {
	switch {
	case node.Kind == yaml.MappingNode:
		return tree.Map
	case node.Kind == yaml.SequenceNode:
		return tree.List
	case node.Tag == nullTag:
		return tree.Null
	}
	return tree.Scalar
}

// keyIndex finds the last of repeated keys, which is the one that readers heed.
func keyIndex(node *yaml.Node, key string) int {
	for i := len(node.Content) - 2; i >= 0; i -= 2 {
		if node.Content[i].Kind == yaml.ScalarNode && node.Content[i].Value == key {
			return i
		}
	}
	return -1
}

func (nodes) NewMap() *yaml.Node { return &yaml.Node{Kind: yaml.MappingNode} }

func (nodes) Field(node *yaml.Node, key string) (*yaml.Node, bool) {
	if i := keyIndex(node, key); i >= 0 {
		return node.Content[i+1], true
	}
	return nil, false
}

func (n nodes) SetField(node *yaml.Node, key string, value *yaml.Node) {
	i := keyIndex(node, key)
	if i < 0 {
		node.Content = append(node.Content, stringNode(key), value)
		return
	}
	name, old := node.Content[i], node.Content[i+1]
	n.SetItem(node, i+1, value)
	// The comment at the end of the line belongs to the key if a block follows, and else to the value.
	isBlock := len(value.Content) > 0
	switch {
	case value == old:
	case isBlock && name.LineComment == "":
		name.LineComment, value.LineComment = value.LineComment, ""
	case !isBlock && value.LineComment == "":
		name.LineComment, value.LineComment = "", name.LineComment
	}
}

func (nodes) DeleteField(node *yaml.Node, key string) {
	for i := keyIndex(node, key); i >= 0; i = keyIndex(node, key) {
		node.Content = slices.Delete(node.Content, i, i+2)
	}
}

func (nodes) Len(list *yaml.Node) int                { return len(list.Content) }
func (nodes) Item(list *yaml.Node, i int) *yaml.Node { return list.Content[i] }

func (nodes) SetItem(list *yaml.Node, i int, value *yaml.Node) {
	old := list.Content[i]
	value.HeadComment, value.LineComment, value.FootComment = old.HeadComment, old.LineComment, old.FootComment
	list.Content[i] = value
}

func (nodes) InsertItem(list *yaml.Node, i int, value *yaml.Node) *yaml.Node {
	list.Content = slices.Insert(list.Content, i, value)
	return list
}

func (nodes) DeleteItem(list *yaml.Node, i int) *yaml.Node {
	list.Content = slices.Delete(list.Content, i, i+1)
	return list
}
