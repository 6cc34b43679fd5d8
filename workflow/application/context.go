package application

import (
	"cmp"
	"encoding/json"
	"errors"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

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
	// active says that steps may have run in this pass, so the ConfigMap is to be written.
	active bool
}

// variant is a component after overrides and inputs.
type variant struct {
	Component oam.ApplicationComponent `json:"component"`
	// Namespace is the one that the placement forced, if any.
	Namespace string `json:"namespace,omitempty"`
}

// readContext skips the cache for a run that will act on what it finds: a variable
// that is missing from an old view would fail a step for good.
func (p *pass) readContext(fresh bool) error {
	c := &runContext{ref: kube.ConfigMapKind.Ref(p.app.Namespace, "workflow-"+p.app.Name+"-context"), variants: map[string]variant{}}
	get := kube.ConfigMapKind.Get
	if fresh {
		get = kube.ConfigMapKind.GetFresh
	}
	var err error
	if c.stored, _, err = get(p.ctx, p.reader, c.ref.Namespace, c.ref.Name); err != nil {
		return err
	}
	if p.context = c; c.stored != nil && p.status.Workflow != nil {
		c.variables = c.stored.Data[keyVariables]
		var variants map[string]variant
		// Without them, health is judged from the spec.
		if json.Unmarshal([]byte(c.stored.Data[keyVariants]), &variants) == nil && variants != nil {
			c.variants = variants
		}
	}
	return nil
}

// readVariables returns the run's variables as JSON.
func (p *pass) readVariables() ([]byte, error) {
	text := cmp.Or(p.context.variables, "{}")
	var object map[string]json.RawMessage
	if json.Unmarshal([]byte(text), &object) == nil {
		return []byte(text), nil
	}
	if p.CUE == nil {
		return nil, errors.New("they are not JSON, and CUE is not supported here")
	}
	tree, err := p.CUE.ReadVariables(text)
	if err != nil {
		return nil, err
	}
	return json.Marshal(tree)
}

func (p *pass) contextSteps() ([]plan.Step, error) {
	c := p.context
	if c == nil || !c.active {
		return nil, nil
	}
	after := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: c.ref.Namespace, Name: c.ref.Name}}
	if c.stored != nil {
		after = c.stored.DeepCopy()
	}
	if !metav1.IsControlledBy(after, p.app) {
		after.OwnerReferences = p.ownerReferences()
	}
	if after.Data == nil {
		after.Data = map[string]string{}
	}
	after.Data[keyVariables] = cmp.Or(c.variables, "{}")
	if delete(after.Data, keyVariants); len(c.variants) > 0 {
		data, err := canonical(c.variants)
		if err != nil {
			return nil, err
		}
		after.Data[keyVariants] = string(data)
	}
	var write plan.Plan
	if c.stored == nil {
		write.Add(kube.ConfigMapKind.Create(after).Because(ReasonVariablesStored, "hold the workflow's variables"))
	} else {
		write.Add(kube.ConfigMapKind.Patch(c.stored, after).Because(ReasonVariablesStored, "store the workflow's variables"))
	}
	return write.Steps, nil
}
