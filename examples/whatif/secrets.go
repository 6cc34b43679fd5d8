package main

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// minSecretLength keeps values such as 1 and true from being hidden wherever they occur.
const minSecretLength = 6

// ellipsis ends a message that an engine has cut short.
const ellipsis = "..."

// hider hides values in any text, since steps and overrides copy those of Secrets to
// places that do not look like one.
type hider struct {
	// spellings has the longest first.
	spellings []string
	whole     *strings.Replacer
}

// secretsOf returns the hider of the run's Secrets.
func secretsOf(result *outcome) hider {
	objects := result.cluster.Objects("")
	for _, s := range result.stages {
		for _, record := range s.Steps {
			objects = append(objects, record.Step.Before, record.Step.After)
		}
	}
	values, names := result.secrets.Clone(), sets.New[string]()
	for _, obj := range objects {
		if obj != nil {
			values.Insert(secretValues(obj)...)
			names.Insert(obj.GetName(), obj.GetNamespace())
		}
	}
	// A value that is also a name, as in a service account's token, is no secret.
	return newHider(values.Difference(names))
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
