package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// minSecretLength keeps values such as 1 and true from being hidden wherever they occur.
const minSecretLength = 6

// appliedSecretsLabel marks the Secret in which an Application keeps the manifests of its Secrets.
const appliedSecretsLabel = "kubeplan.io/applied-secrets"

// ellipsis ends a message that an engine has cut short.
const ellipsis = "..."

// hider hides values in any text, since steps and overrides copy those of Secrets to
// places that do not look like one.
type hider struct {
	// spellings has the longest first.
	spellings []string
	whole     *strings.Replacer
}

// secretFinder collects what must not be printed.
type secretFinder struct {
	// values are those of Secrets, and names those of objects.
	values, names sets.Set[string]
	// records are those of the values that hold whole manifests.
	records sets.Set[string]
	// properties holds the texts that Applications have had under each property.
	properties map[property]sets.Set[string]
}

type property struct {
	app  plan.Ref
	path string
}

func (f *secretFinder) note(obj plan.Object) {
	if f.values == nil {
		f.values, f.records, f.names = sets.New[string](), sets.New[string](), sets.New[string]()
		f.properties = map[property]sets.Set[string]{}
	}
	f.values.Insert(secretValues(obj)...)
	if obj.GetLabels()[appliedSecretsLabel] != "" {
		f.records.Insert(secretValues(obj)...)
	}
	f.names.Insert(obj.GetName(), obj.GetNamespace(), obj.GetObjectKind().GroupVersionKind().Kind)
	if ref := refOf("", obj); ref.GVK.GroupKind() == oam.ApplicationKind.GVK.GroupKind() {
		if tree, err := plan.Unstructured(ref.GVK).From(obj); err == nil {
			f.noteProperties(property{app: ref}, tree.Object["spec"])
		}
	}
}

func (f *secretFinder) noteStep(step plan.Step) {
	for _, obj := range []plan.Object{step.Before, step.After} {
		if obj != nil {
			f.note(obj)
		}
	}
}

func (f *secretFinder) noteProperties(at property, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			f.noteProperties(property{at.app, at.path + "." + key}, item)
		}
	case []any:
		for _, item := range value {
			// An item is known by its name, since an edit may move it.
			fields, _ := item.(map[string]any)
			f.noteProperties(property{at.app, fmt.Sprintf("%s[%v]", at.path, cmp.Or(asText(fields["name"]), asText(fields["type"])))}, item)
		}
	case string:
		if isProperty(at.path) && len(value) >= minSecretLength {
			f.properties[at] = sets.New(value).Union(f.properties[at])
		}
	}
}

func asText(value any) string {
	text, _ := value.(string)
	return text
}

// isProperty reports whether a field's path leads into the properties of a component, trait, policy or step.
func isProperty(path string) bool {
	return strings.Contains(path, ".properties.") || strings.Contains(path, ".properties[")
}

// hider hides the values of Secrets, and every value of a property that has ever been part of one.
func (f *secretFinder) hider() hider {
	secrets := f.values.Difference(f.records).UnsortedList()
	inSecret := func(text string) bool {
		encoded := base64.StdEncoding.EncodeToString([]byte(text))
		return slices.ContainsFunc(secrets, func(value string) bool {
			return strings.Contains(value, text) || strings.Contains(value, encoded) || base64.StdEncoding.EncodeToString([]byte(value)) == text
		})
	}
	values := f.values.Clone()
	for _, texts := range f.properties {
		if slices.ContainsFunc(texts.UnsortedList(), inSecret) {
			values = values.Union(texts)
		}
	}
	// A value that is also a name, as in a service account's token, is no secret.
	return newHider(values.Difference(f.names))
}

// secretsOf returns the hider of the run's Secrets.
func secretsOf(result *outcome) hider {
	if result.cluster == nil {
		return result.secrets.hider()
	}
	for _, objects := range []map[plan.Ref]plan.Object{result.before, result.objects()} {
		for _, obj := range objects {
			result.secrets.note(obj)
		}
	}
	if result.options.once && len(result.stages) > 0 {
		// These steps were not carried out, so nothing has observed them.
		for _, record := range result.last().Steps {
			result.secrets.noteStep(record.Step)
		}
	}
	return result.secrets.hider()
}

func newHider(values sets.Set[string]) hider {
	spellings := sets.New[string]()
	for value := range values {
		spellings.Insert(base64.StdEncoding.EncodeToString([]byte(value)))
		// A record of a manifest quotes it, and a diff quotes the record.
		for _, once := range quotings(value) {
			spellings.Insert(quotings(once)...)
		}
	}
	h := hider{spellings: slices.SortedStableFunc(slices.Values(sets.List(spellings)), func(a, b string) int { return cmp.Compare(len(b), len(a)) })}
	var pairs []string
	for _, text := range h.spellings {
		pairs = append(pairs, text, hidden)
	}
	h.whole = strings.NewReplacer(pairs...)
	return h
}

// quotings returns a value as it is, and as it stands between the quotes of JSON and of Go.
func quotings(value string) []string {
	escapingHTML, _ := json.Marshal(value) // Any string can be encoded.
	all := []string{value}
	for _, quoted := range []string{jsonText(value), string(escapingHTML), strconv.Quote(value)} {
		all = append(all, quoted[1:len(quoted)-1])
	}
	return all
}

func (h hider) hide(text string) string {
	if strings.Contains(text, ellipsis) {
		for _, spelling := range h.spellings {
			text = hideCutShort(text, spelling)
		}
	}
	return h.whole.Replace(text)
}

func (h hider) hideIn(err error) error { return errors.New(h.hide(err.Error())) }

// hideCutShort hides each beginning of a value that an ellipsis follows.
func hideCutShort(text, value string) string {
	for end := len(text); ; {
		end = strings.LastIndex(text[:end], ellipsis)
		if end < 0 {
			return text
		}
		for start := max(end-len(value), 0); start <= end-minSecretLength; start++ {
			// The value may have the dots itself.
			if strings.HasPrefix(value, text[start:end]) && !strings.HasPrefix(text[start:], value) {
				text, end = text[:start]+hidden+text[end:], start
				break
			}
		}
	}
}

// secretValues returns those that are long enough to hide, if obj is a Secret.
func secretValues(obj plan.Object) (values []string) {
	if obj.GetObjectKind().GroupVersionKind() != kube.SecretKind.GVK {
		return nil
	}
	secret, err := kube.SecretKind.From(obj)
	if err != nil {
		return nil
	}
	for _, value := range secret.Data {
		values = append(values, string(value))
	}
	for _, value := range secret.StringData {
		values = append(values, value)
	}
	return slices.DeleteFunc(values, func(value string) bool { return len(value) < minSecretLength })
}
