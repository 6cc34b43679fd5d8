package render

import (
	"errors"
	"fmt"
	"maps"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

const (
	// terraformVersion is written whatever a definition declares, since the fields are this version's.
	terraformVersion = "terraform.core.oam.dev/v1beta2"
	connectionSecret = "writeConnectionSecretToRef"
)

// terraformSettings are the properties that configure the run. All others are the module's variables.
var terraformSettings = []string{"providerRef", connectionSecret, "customRegion", "forceDelete", "deleteResource", "gitCredentialsSecretReference"}

func (g *rendering) renderTerraform(terraform *oam.Terraform) error {
	if terraform.Type == "json" {
		return fmt.Errorf("spec.schematic.terraform.type: json is %w, as %s has no field for it; use hcl or remote", ErrUnsupported, terraformVersion)
	}
	spec := terraformSpec(terraform)
	variables := maps.Clone(g.properties)
	for _, name := range terraformSettings {
		if variables[name] != nil {
			spec[name] = variables[name]
		}
		delete(variables, name)
	}
	if len(variables) > 0 {
		spec["variable"] = variables
	}
	g.workload = valueOf(map[string]any{"apiVersion": terraformVersion, "kind": "Configuration", "spec": spec})

	secret := g.workload.Fields["spec"].Fields[connectionSecret]
	switch {
	case secret == nil:
	case secret.text("name") == "":
		return errors.New("properties." + connectionSecret + ".name: name the Secret that takes the module's outputs")
	case secret.text("namespace") == "":
		secret.Fields["namespace"] = valueOf(g.Context.namespace())
	}
	return nil
}

// terraformSpec returns the part of a Configuration's spec that the definition gives.
func terraformSpec(terraform *oam.Terraform) map[string]any {
	spec := map[string]any{}
	switch terraform.Type {
	case "remote":
		spec["remote"] = terraform.Configuration
		if terraform.Path != "" {
			spec["path"] = terraform.Path
		}
	default:
		spec["hcl"] = terraform.Configuration
	}
	if ref := terraform.ProviderReference; ref != nil {
		spec["providerRef"] = namedIn(ref.Namespace, ref.Name)
	}
	if ref := terraform.WriteConnectionSecretToReference; ref != nil {
		spec[connectionSecret] = namedIn(ref.Namespace, ref.Name)
	}
	if ref := terraform.GitCredentialsSecretReference; ref != nil {
		spec["gitCredentialsSecretReference"] = namedIn(ref.Namespace, ref.Name)
	}
	if terraform.Region != "" {
		spec["customRegion"] = terraform.Region
	}
	if terraform.DeleteResource != nil {
		spec["deleteResource"] = *terraform.DeleteResource
	}
	return spec
}

func namedIn(namespace, name string) map[string]any {
	if namespace == "" {
		return map[string]any{"name": name}
	}
	return map[string]any{"name": name, "namespace": namespace}
}

func (g *rendering) isTerraform() bool {
	return g.componentSpec.schematic != nil && g.componentSpec.schematic.Terraform != nil
}

func judgeConfiguration(configuration *unstructured.Unstructured) (why, message string) {
	if state := tree.TextAt(configuration.Object, "status", "apply", "state"); state != "Available" {
		why = fmt.Sprintf("is not Available: its status.apply.state is %q", state)
	}
	return why, tree.TextAt(configuration.Object, "status", "apply", "message")
}
