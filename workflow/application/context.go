package application

import (
	"cmp"
	"encoding/json"
	"errors"
	"maps"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// The keys of a run's ConfigMap.
const (
	keyVariables = "vars"
	// keyVariants holds, by [serviceKey], each component that was applied otherwise
	// than the spec has it. Health is judged from these once the steps are over.
	keyVariants = "appliedComponents"
)

// runContext is the ConfigMap of a run.
type runContext struct {
	ref plan.Ref
	// stored is nil if there is no such ConfigMap.
	stored *corev1.ConfigMap
	// variables is JSON, or CUE that another controller wrote.
	variables string
	variants  map[string]variant
	// secrets holds the variants that the ConfigMap must not.
	secrets *secretStore
	// active says that steps may have run in this pass, so the ConfigMap is to be written.
	active bool
}

// variant is a component after overrides and inputs.
type variant struct {
	Component oam.ApplicationComponent `json:"component"`
	// Namespace is the one that the placement forced, if any.
	Namespace string `json:"namespace,omitempty"`
	// ReplicaKeys are those of its replication policies.
	ReplicaKeys []string `json:"replicaKeys,omitempty"`
	// Referred names the originals of a ref-objects component.
	Referred []oam.ClusterObjectReference `json:"referred,omitempty"`
	// secret says that the component renders a Secret, whose values its properties may hold.
	secret bool
}

// readContext skips the cache for a run that will act on what it finds: a variable
// that is missing from an old view would fail a step for good.
func readContext(v *view, secrets *secretStore, fresh, resumed bool) (*runContext, error) {
	c := &runContext{ref: kube.ConfigMapKind.Ref(v.app.Namespace, "workflow-"+v.app.Name+"-context"), variants: map[string]variant{}, secrets: secrets}
	get := kube.ConfigMapKind.Get
	if fresh {
		get = kube.ConfigMapKind.GetFresh
	}
	stored, _, err := get(v.ctx, v.reader, c.ref.Namespace, c.ref.Name)
	c.stored = stored
	if stored != nil && resumed {
		c.variables = c.stored.Data[keyVariables]
		c.readVariants([]byte(c.stored.Data[keyVariants]), false)
	}
	if resumed {
		c.readVariants(secrets.data[keyVariants], true)
	}
	return c, err
}

// readVariants passes over a record that cannot be read. Health is then judged from the spec.
func (c *runContext) readVariants(data []byte, secret bool) {
	var variants map[string]variant
	if len(data) == 0 || json.Unmarshal(data, &variants) != nil {
		return
	}
	for key, applied := range variants {
		applied.secret = secret
		c.variants[key] = applied
	}
}

// readVariables returns the run's variables as JSON.
func (c *runContext) readVariables(cue Evaluator) ([]byte, error) {
	text := cmp.Or(c.variables, "{}")
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &object) == nil {
		return []byte(text), nil
	}
	if cue == nil {
		return nil, errors.New("they are not JSON, and CUE is not supported here")
	}
	tree, err := cue.ReadVariables(text)
	if err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

// steps writes the ConfigMap, and hands the secret variants to their store.
func (c *runContext) steps(app *oam.Application) ([]plan.Step, error) {
	if c == nil || !c.active {
		return nil, nil
	}
	after := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: c.ref.Namespace, Name: c.ref.Name}}
	if c.stored != nil {
		after = c.stored.DeepCopy()
	}
	if !metav1.IsControlledBy(after, app) {
		after.OwnerReferences = ownerReferences(app)
	}
	after.Data = labels.Merge(after.Data, labels.Set{keyVariables: cmp.Or(c.variables, "{}")})
	plain, secret := maps.Clone(c.variants), maps.Clone(c.variants)
	maps.DeleteFunc(plain, func(_ string, applied variant) bool { return applied.secret })
	maps.DeleteFunc(secret, func(_ string, applied variant) bool { return !applied.secret })
	delete(after.Data, keyVariants)
	delete(c.secrets.data, keyVariants)
	plainData, plainErr := canonical(plain)
	secretData, secretErr := canonical(secret)
	if err := cmp.Or(plainErr, secretErr); err != nil {
		return nil, err
	}
	if len(plain) > 0 {
		after.Data[keyVariants] = string(plainData)
	}
	if len(secret) > 0 {
		c.secrets.data[keyVariants] = secretData
	}
	if c.stored == nil {
		return []plan.Step{kube.ConfigMapKind.Create(after).Because(ReasonVariablesStored, "hold the workflow's variables")}, nil
	}
	return []plan.Step{kube.ConfigMapKind.Patch(c.stored, after).Because(ReasonVariablesStored, "store the workflow's variables")}, nil
}
