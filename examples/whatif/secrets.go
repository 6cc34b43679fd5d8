package main

import (
	"cmp"
	"encoding/base64"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// minSecretLength keeps values such as 1 and true from being hidden wherever they occur.
const minSecretLength = 6

// secretHider hides the values of the run's Secrets in any text, since steps and
// overrides copy them to places that do not look like a Secret.
func secretHider(result *outcome) *strings.Replacer {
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
	spellings := sets.New[string]()
	for value := range values.Difference(names) {
		once := inJSONText(value)
		spellings.Insert(value, once, inJSONText(once), base64.StdEncoding.EncodeToString([]byte(value)))
	}
	var pairs []string
	for _, text := range slices.SortedFunc(slices.Values(sets.List(spellings)), func(a, b string) int { return cmp.Compare(len(b), len(a)) }) {
		pairs = append(pairs, text, hidden)
	}
	return strings.NewReplacer(pairs...)
}

func inJSONText(value string) string {
	text := jsonText(value)
	return text[1 : len(text)-1]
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
