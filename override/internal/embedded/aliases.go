package embedded

import (
	"fmt"
	"slices"

	"go.yaml.in/yaml/v3"

	"github.com/kubeplan/kubeplan/internal/base/tree"
)

// Limits on what aliases may expand to. The size counts text, and a little for each node.
const (
	maxExpandedSize  = 4 << 20
	maxExpandedDepth = 1000
	nodeSize         = 16
)

// touchesAliases reports whether an edit at path would show in another place too,
// break an alias, or miss a key that a merge brings in.
func touchesAliases(node *yaml.Node, path tree.Pointer) bool {
	for depth := range path {
		if node.Anchor != "" || node.Kind == yaml.AliasNode || slices.ContainsFunc(node.Content, isMergeKey) {
			return true
		}
		if i := keyIndex(node, path[depth]); node.Kind == yaml.MappingNode && i >= 0 && node.Content[i].Anchor != "" {
			return true
		}
		next, err := tree.Get[*yaml.Node](nodes{}, node, path[depth:depth+1])
		if err != nil {
			return false
		}
		node = next
	}
	return hasAnchor(node)
}

func isMergeKey(node *yaml.Node) bool { return node.Tag == mergeTag }

func hasAnchor(node *yaml.Node) bool {
	return node.Anchor != "" || slices.ContainsFunc(node.Content, hasAnchor)
}

// expandAliases returns a copy with every alias and merge written out.
func expandAliases(root *yaml.Node) (*yaml.Node, error) {
	room := maxExpandedSize
	if expanded := expand(root, 0, &room); room >= 0 {
		return expanded, nil
	}
	return nil, fmt.Errorf("its aliases expand to more than %d MiB or %d levels", maxExpandedSize>>20, maxExpandedDepth)
}

func expand(node *yaml.Node, depth int, room *int) *yaml.Node {
	copied := *node
	if node.Kind == yaml.AliasNode {
		copied = *node.Alias
		copied.HeadComment, copied.LineComment, copied.FootComment = node.HeadComment, node.LineComment, node.FootComment
	}
	children := copied.Content
	copied.Anchor, copied.Content = "", nil
	*room -= nodeSize + len(copied.Value)
	if depth > maxExpandedDepth {
		*room = -1
	}
	for _, child := range children {
		if *room < 0 {
			return &copied
		}
		copied.Content = append(copied.Content, expand(child, depth+1, room))
	}
	if *room >= 0 && copied.Kind == yaml.MappingNode && slices.ContainsFunc(copied.Content, isMergeKey) {
		copied.Content = mergeKeys(copied.Content)
	}
	return &copied
}

// mergeKeys puts in each merge key's place the entries that the map does not have yet.
func mergeKeys(entries []*yaml.Node) (merged []*yaml.Node) {
	taken := map[string]bool{}
	for entry := range slices.Chunk(entries, 2) {
		taken[entry[0].Value] = true
	}
	for entry := range slices.Chunk(entries, 2) {
		sources := []*yaml.Node{entry[1]}
		if entry[1].Kind == yaml.SequenceNode {
			sources = entry[1].Content
		}
		if !isMergeKey(entry[0]) || slices.ContainsFunc(sources, func(n *yaml.Node) bool { return n.Kind != yaml.MappingNode }) {
			merged = append(merged, entry...)
			continue
		}
		for _, source := range sources {
			for inherited := range slices.Chunk(source.Content, 2) {
				if !taken[inherited[0].Value] {
					merged, taken[inherited[0].Value] = append(merged, inherited...), true
				}
			}
		}
	}
	return merged
}
