package driver

import (
	"cmp"
	"encoding/base64"
	"errors"
	"regexp"
	"slices"
	"strconv"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/plan"
)

const (
	hidden = "(hidden)"
	// minSecretLength spares a message that only happens to contain a value such as "1" or "no".
	minSecretLength = 4
)

// quotedObject is where an API server that cannot decode a patched object quotes all of it.
var quotedObject = regexp.MustCompile(`^Invalid value: "(?:[^"\\]|\\.)*"`)

// withoutValues takes the content of the stored object, and a Secret's values, out of the
// reply to a write. That goes into Events, statuses and logs, which more people can read.
func withoutValues(err error, step plan.Step) error {
	var reply *apierrors.StatusError
	if !errors.As(err, &reply) {
		return err
	}
	status := reply.ErrStatus.DeepCopy()
	texts := []*string{&status.Message}
	var hide []string
	if status.Details != nil {
		for i, cause := range status.Details.Causes {
			texts = append(texts, &status.Details.Causes[i].Message)
			if quoted := quotedObject.FindString(cause.Message); cause.Field == "patch" && quoted != "" {
				hide = append(hide, strings.TrimPrefix(quoted, "Invalid value: "))
			}
		}
	}
	hide = slices.Concat(hide, secretValues(step.Ref.GVK, step.Before), secretValues(step.Ref.GVK, step.After))
	if len(hide) == 0 {
		return err
	}
	// One value may be part of another.
	slices.SortFunc(hide, func(a, b string) int { return cmp.Compare(len(b), len(a)) })
	for _, text := range texts {
		for _, value := range hide {
			*text = strings.ReplaceAll(*text, value, hidden)
		}
	}
	return &apierrors.StatusError{ErrStatus: *status}
}

// secretValues returns the values of a Secret, or of those that an object carries, as they are, quoted and in base64.
func secretValues(kind schema.GroupVersionKind, obj plan.Object) []string {
	var tree unstructured.Unstructured
	if obj == nil || plan.Convert(obj, &tree, kind) != nil {
		return nil
	}
	var values []string
	threeway.EachSecretValue(tree.Object, func(field string, value any) {
		text, _ := value.(string)
		if decoded, err := base64.StdEncoding.DecodeString(text); err == nil && field == "data" {
			text = string(decoded)
		}
		if len(text) >= minSecretLength {
			values = append(values, text, strconv.Quote(text), base64.StdEncoding.EncodeToString([]byte(text)))
		}
	})
	return values
}
