package application

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/validation"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// policy is an Application's policy, or a Policy object.
type policy struct {
	oam.AppPolicy
	// settings points to the parsed properties of a built-in type, and is nil for others.
	settings interface{ check() error }
	// unknown is a property that the built-in type does not have.
	unknown string
	// invalid is set only on the policies of a spec that no revision holds.
	invalid error
}

func parsePolicy(written oam.AppPolicy) (policy, error) {
	parsed := policy{AppPolicy: written}
	switch written.Type {
	case oam.PolicyTopology:
		parsed.settings = &topology{}
	case oam.PolicyOverride:
		parsed.settings = &override{}
	case oam.PolicyEnvBinding:
		parsed.settings = &envBinding{}
	case oam.PolicyGarbageCollect:
		parsed.settings = &garbageCollect{}
	case oam.PolicyApplyOnce:
		parsed.settings = &applyOnce{}
	case oam.PolicyTakeOver:
		parsed.settings = &takeOver{}
	case oam.PolicySharedResource:
		parsed.settings = &sharedResource{}
	case oam.PolicyReadOnly:
		parsed.settings = &readOnly{}
	case oam.PolicyResourceUpdate:
		parsed.settings = &resourceUpdate{}
	case oam.PolicyReplication:
		parsed.settings = &replication{}
	default:
		return parsed, nil
	}
	unknown, err := decode(written.Properties, parsed.settings)
	if err != nil {
		return parsed, err
	}
	parsed.unknown = unknown
	return parsed, parsed.settings.check()
}

// emptyRules returns the indexes of a built-in policy's rules that select no object.
func (p policy) emptyRules() (indexes []int) {
	var written selection
	if p.settings != nil {
		_, _ = decode(p.Properties, &written) // Its own type has taken them.
	}
	for i, rule := range written.Rules {
		if rule.Selector.isEmpty() {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// settingsOf returns the settings of each policy of one type, in order.
func settingsOf[T any](policies []policy) (all []*T) {
	for _, policy := range policies {
		if settings, ok := any(policy.settings).(*T); ok {
			all = append(all, settings)
		}
	}
	return all
}

type topology struct {
	Clusters             []string          `json:"clusters"`
	ClusterLabelSelector map[string]string `json:"clusterLabelSelector"`
	// ClusterSelector is the old name of ClusterLabelSelector.
	ClusterSelector map[string]string `json:"clusterSelector"`
	AllowEmpty      bool              `json:"allowEmpty"`
	Namespace       string            `json:"namespace"`
}

func (t *topology) check() error { return checkNamespace("namespace", t.Namespace) }

func checkNamespace(field, name string) error {
	if name != "" && len(validation.IsDNS1123Label(name)) > 0 {
		return fmt.Errorf("%s must be a namespace's name, of at most 63 lower-case letters, digits and dashes, not %q", field, name)
	}
	return nil
}

type envBinding struct {
	Envs []env `json:"envs"`
}

type env struct {
	Name      string `json:"name"`
	Placement struct {
		ClusterSelector struct {
			Name   string            `json:"name"`
			Labels map[string]string `json:"labels"`
		} `json:"clusterSelector"`
		NamespaceSelector struct {
			Name string `json:"name"`
		} `json:"namespaceSelector"`
	} `json:"placement"`
	Patch struct {
		Components []componentPatch `json:"components"`
	} `json:"patch"`
	Selector struct {
		Components []string `json:"components"`
	} `json:"selector"`
}

func (e env) override() *override {
	return &override{Components: e.Patch.Components, Selector: e.Selector.Components}
}

func (b *envBinding) check() error {
	for i, env := range b.Envs {
		if env.Name == "" {
			return fmt.Errorf("envs[%d] needs a name", i)
		}
		if err := checkNamespace(fmt.Sprintf("envs[%d].placement.namespaceSelector.name", i), env.Placement.NamespaceSelector.Name); err != nil {
			return err
		}
		if err := env.override().check(); err != nil {
			return fmt.Errorf("envs[%d].patch.%w", i, err)
		}
	}
	return nil
}

// strategy says when an object is collected.
type strategy string

const (
	onAppUpdate strategy = "onAppUpdate"
	onAppDelete strategy = "onAppDelete"
	never       strategy = "never"
)

const (
	propagationOrphan    = "orphan"
	propagationCascading = "cascading"
)

type garbageCollect struct {
	KeepLegacyResource       bool `json:"keepLegacyResource"`
	ContinueOnFailure        bool `json:"continueOnFailure"`
	ApplicationRevisionLimit *int `json:"applicationRevisionLimit"`
	// Order can only name the one that is always kept.
	Order string        `json:"order"`
	Rules []collectRule `json:"rules"`
}

type collectRule struct {
	Selector    selector `json:"selector"`
	Strategy    strategy `json:"strategy"`
	Propagation string   `json:"propagation"`
}

func (g *garbageCollect) check() error {
	if limit := g.ApplicationRevisionLimit; limit != nil && *limit < 0 {
		return errors.New("applicationRevisionLimit must be 0 or more")
	}
	if g.Order != "" && g.Order != "dependency" {
		return fmt.Errorf("order must be dependency, not %q", g.Order)
	}
	for i, rule := range g.Rules {
		if !slices.Contains([]string{"", propagationOrphan, propagationCascading}, rule.Propagation) {
			return fmt.Errorf("rules[%d].propagation must be %s or %s, not %q", i, propagationOrphan, propagationCascading, rule.Propagation)
		}
		if !slices.Contains([]strategy{"", onAppUpdate, onAppDelete, never}, rule.Strategy) {
			return fmt.Errorf("rules[%d].strategy must be %s, %s or %s, not %q", i, onAppUpdate, onAppDelete, never, rule.Strategy)
		}
	}
	return nil
}

// selection is the properties of a policy that only picks objects.
type selection struct {
	Rules []struct {
		Selector selector `json:"selector"`
	} `json:"rules"`
}

type (
	takeOver       struct{ selection }
	sharedResource struct{ selection }
	readOnly       struct{ selection }
)

func (selection) check() error { return nil }

func (s selection) picks(obj subject) bool {
	for _, rule := range s.Rules {
		if rule.Selector.matches(obj) {
			return true
		}
	}
	return false
}

// selects reports whether a policy of one type picks the object.
func selects[T interface{ picks(subject) bool }](policies []policy, obj subject) bool {
	return slices.ContainsFunc(settingsOf[T](policies), func(settings *T) bool { return (*settings).picks(obj) })
}

// selector picks objects for a policy's rule.
type selector struct {
	ComponentNames []string `json:"componentNames"`
	ComponentTypes []string `json:"componentTypes"`
	OAMTypes       []string `json:"oamTypes"`
	TraitTypes     []string `json:"traitTypes"`
	ResourceTypes  []string `json:"resourceTypes"`
	ResourceNames  []string `json:"resourceNames"`
}

// subject is what a selector sees of an object.
type subject struct {
	kind, name string
	labels     map[string]string
}

func subjectOf(manifest *unstructured.Unstructured) subject {
	return subject{kind: manifest.GetKind(), name: manifest.GetName(), labels: manifest.GetLabels()}
}

func subjectOfEntry(entry oam.ManagedResource) subject {
	return subject{kind: entry.Kind, name: entry.Name, labels: manifestOf(entry.Data).GetLabels()}
}

func (s selector) isEmpty() bool {
	return len(slices.Concat(s.ComponentNames, s.ComponentTypes, s.OAMTypes, s.TraitTypes, s.ResourceTypes, s.ResourceNames)) == 0
}

func (s selector) matches(obj subject) bool {
	matched := false
	for _, term := range []struct {
		allowed []string
		value   string
	}{
		{s.ComponentNames, obj.labels[oam.ComponentLabel]},
		{s.ComponentTypes, obj.labels[oam.WorkloadTypeLabel]},
		{s.OAMTypes, obj.labels[oam.ResourceTypeLabel]},
		{s.TraitTypes, obj.labels[oam.TraitTypeLabel]},
		{s.ResourceTypes, obj.kind},
		{s.ResourceNames, obj.name},
	} {
		if len(term.allowed) > 0 && !slices.Contains(term.allowed, term.value) {
			return false
		}
		matched = matched || len(term.allowed) > 0
	}
	return matched
}

// retention is how the policies protect an object.
type retention struct {
	// untilDeletion keeps it tracked for as long as the Application exists.
	untilDeletion bool
	// orphan releases it when it would be deleted.
	orphan bool
}

func retentionOf(policies []policy, obj subject) retention {
	rule := ruleFor(policies, obj)
	orphan := rule.Strategy == never || rule.Propagation == propagationOrphan || selects[readOnly](policies, obj)
	return retention{untilDeletion: rule.Strategy == onAppDelete, orphan: orphan}
}

// ruleFor has the strategy of the first rule that matches, and the first propagation that one gives.
func ruleFor(policies []policy, obj subject) (found collectRule) {
	for _, settings := range settingsOf[garbageCollect](policies) {
		for _, rule := range settings.Rules {
			if rule.Selector.matches(obj) {
				found.Strategy = cmp.Or(found.Strategy, rule.Strategy, onAppUpdate)
				found.Propagation = cmp.Or(found.Propagation, rule.Propagation)
			}
		}
	}
	return found
}

// unclear says what is not understood in the first policy of these types that has a fault, or is empty.
func unclear(policies []policy, types ...string) string {
	for _, policy := range policies {
		switch {
		case policy.settings == nil && protects(policy.AppPolicy):
			return fmt.Sprintf("policy %s has the rules of a %s policy, but the type %q", policy.Name, oam.PolicyGarbageCollect, policy.Type)
		case !slices.Contains(types, policy.Type):
		case policy.invalid != nil:
			return fmt.Sprintf("policy %s is invalid: %v", policy.Name, policy.invalid)
		case policy.unknown != "":
			return fmt.Sprintf("policy %s has the unknown property %s", policy.Name, policy.unknown)
		}
	}
	return ""
}

// protects reports whether a policy would keep objects if its type were garbage-collect.
func protects(written oam.AppPolicy) bool {
	var settings garbageCollect
	_, err := decode(written.Properties, &settings)
	return err == nil && slices.ContainsFunc(settings.Rules, func(rule collectRule) bool {
		return rule.Strategy == never || rule.Propagation == propagationOrphan
	})
}
