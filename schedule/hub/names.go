package hub

import (
	"cmp"
	"fmt"
	"hash/fnv"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/plan"
	legacyapi "github.com/kubeplan/kubeplan/types/karmada/propagationstrategy/v1alpha1"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// The names computed here are stored in clusters, and are those that Karmada gives,
// so that its objects are adopted. They must never change.

// bindingRef names the binding of a template in one of the dialects.
func bindingRef(template plan.Ref, legacy bool) plan.Ref {
	if legacy {
		return legacyapi.PropagationBindingKind.Ref(template.Namespace, objectName(template.Namespace+"-"+template.GVK.Kind+"-"+template.Name))
	}
	name := objectName(template.Name + "-" + template.GVK.Kind)
	if template.Namespace == "" {
		return bindingapi.ClusterResourceBindingKind.Ref("", name)
	}
	return bindingapi.ResourceBindingKind.Ref(template.Namespace, name)
}

func workName(b *binding) string {
	if b.legacy() {
		return b.Name
	}
	template := b.template()
	name := strings.ReplaceAll(template.Name, ":", ".")
	whole := name + "-" + template.GVK.Kind
	if template.Namespace != "" {
		whole = template.Namespace + "-" + whole
	}
	return objectName(name + "-" + brief.Spell(hash(strings.ToLower(whole))))
}

// createdBy is the value of v0.2.0's labels that point at an object.
func createdBy(namespace, name string) string {
	value := namespace + "." + name
	if len(value) <= brief.MaxLabel {
		return value
	}
	return withHash(value, value, brief.MaxLabel)
}

// objectName makes text a valid name. Some kinds, such as roles, allow names that
// a binding may not have.
func objectName(text string) string {
	name := strings.ToLower(strings.ReplaceAll(text, ":", "."))
	if len(validation.IsDNS1123Subdomain(name)) == 0 {
		return name
	}
	words := strings.FieldsFunc(name, func(r rune) bool { return (r < 'a' || r > 'z') && (r < '0' || r > '9') })
	return withHash(cmp.Or(strings.Join(words, "-"), "x"), name, validation.DNS1123SubdomainMaxLength)
}

func withHash(prefix, whole string, limit int) string {
	return brief.Join(prefix, fmt.Sprintf("%08x", hash(whole)), limit)
}

func hash(text string) uint32 {
	sum := fnv.New32a()
	sum.Write([]byte(text))
	return sum.Sum32()
}
