// Schemas adjusts the CRDs in a folder where controller-gen has no marker for what is
// needed, since the Go types are Kubernetes' own. make generate runs it.
package main

import (
	"fmt"
	"log"
	"os"
	"path/filepath"

	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/internal/base/decode"
)

// schema is a node of a CRD, as a tree so that all else is written back as it was.
type schema = map[string]any

func main() {
	if len(os.Args) != 3 {
		log.Fatal("usage: schemas GO-FOLDER CRD-FOLDER")
	}
	ours, err := readComments(os.Args[1])
	if err != nil {
		log.Fatal(err)
	}
	paths, err := filepath.Glob(filepath.Join(os.Args[2], "*.yaml"))
	if err != nil {
		log.Fatal(err)
	}
	for _, path := range paths {
		if err := adjustFile(path, ours); err != nil {
			log.Fatalf("%s: %v", path, err)
		}
	}
}

func adjustFile(path string, ours comments) error {
	data, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	var definition schema
	if err := yaml.Unmarshal(data, &definition); err != nil {
		return err
	}
	for _, version := range at(definition, "spec")["versions"].([]any) {
		root := at(version.(schema), "schema", "openAPIV3Schema")
		ours.keepDescriptions(root)
		visit(root, adjustQuantity)
		visit(root, allowCreationTimestamp)
		if at(definition, "spec", "names")["kind"] == "CollaSet" {
			visit(at(root, "properties", "spec", "properties", "template"), keepAsWritten)
		}
	}
	data, err = yaml.Marshal(definition)
	if err != nil {
		return err
	}
	return os.WriteFile(path, append([]byte("---\n"), data...), 0o600)
}

// at returns the node at a path, or nil.
func at(node schema, path ...string) schema {
	for _, key := range path {
		node, _ = node[key].(schema)
	}
	return node
}

// visit calls adjust for a schema and all those below it.
func visit(node schema, adjust func(schema)) {
	if node == nil {
		return
	}
	adjust(node)
	for _, property := range at(node, "properties") {
		visit(property.(schema), adjust)
	}
	visit(at(node, "items"), adjust)
	visit(at(node, "additionalProperties"), adjust)
}

// adjustQuantity takes cpu: 0.5, as a pod does, and refuses what [decode.Quantity] would.
func adjustQuantity(node schema) {
	if node["x-kubernetes-int-or-string"] != true || node["pattern"] == nil {
		return
	}
	// A schema has no other way to say "a fraction or text".
	delete(node, "anyOf")
	delete(node, "x-kubernetes-int-or-string")
	node["x-kubernetes-preserve-unknown-fields"] = true
	node["maxLength"] = decode.MaxDigits
	node["pattern"] = fmt.Sprintf(`^[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([KMGTPE]i|[numkMGTPE]|[eE][+-]?[0-9]{1,%d})?$`, decode.MaxExponentDigits)
}

// embeddedMetadata returns the fields of the node's metadata, if it is a template that has some.
func embeddedMetadata(node schema) schema {
	if fields := at(node, "properties", "metadata", "properties"); fields["finalizers"] != nil {
		return fields
	}
	return nil
}

// allowCreationTimestamp takes the creationTimestamp: null that kubectl prints in templates.
func allowCreationTimestamp(node schema) {
	if fields := embeddedMetadata(node); fields != nil {
		fields["creationTimestamp"] = schema{"type": "string", "format": "date-time", "nullable": true}
	}
}

// keepAsWritten stops the server from adding to a pod template, or dropping anything that
// its Go type holds. A server does both to stored objects too, and a CollaSet's revision is
// a hash of its template: any change would restart its pods.
func keepAsWritten(node schema) {
	delete(node, "default")
	// A list's keys need those defaults, and a pod may repeat a key such as an env name.
	delete(node, "x-kubernetes-list-type")
	delete(node, "x-kubernetes-list-map-keys")
	// Go reads a null in a map as a key with an empty value.
	if values := at(node, "additionalProperties"); values != nil {
		values["nullable"] = true
	}
	fields := embeddedMetadata(node)
	if fields == nil {
		return
	}
	for _, name := range []string{"generateName", "selfLink", "uid", "resourceVersion", "deletionTimestamp"} {
		fields[name] = schema{"type": "string"}
	}
	for _, name := range []string{"generation", "deletionGracePeriodSeconds"} {
		fields[name] = schema{"type": "integer", "format": "int64"}
	}
	for _, name := range []string{"ownerReferences", "managedFields"} {
		fields[name] = schema{"type": "array", "items": schema{"type": "object", "x-kubernetes-preserve-unknown-fields": true}}
	}
}
