// Package reach keeps what a tenant's object makes a controller do inside the
// tenant's namespace, unless an administrator has granted more.
package reach

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	// Annotation holds the grant of a Namespace: further namespaces with commas
	// between them, or [Everything].
	Annotation = "kubeplan.io/reach"
	// Everything grants all namespaces, and cluster scope.
	Everything = "*"
)

// Source takes the annotation's place for the namespaces for which it returns set.
type Source func(ctx context.Context, r plan.Reader, namespace string) (grant string, set bool, err error)

// Reach says what the objects of one namespace may read and write, in any cluster.
// It reads the grant when that is first needed, so make one for each plan.
type Reach struct {
	// Namespace is the tenant's own, in the planner's cluster.
	Namespace string
	// SystemNamespace, if set, has [Everything].
	SystemNamespace string
	// Source may be nil.
	Source Source

	grant *grant
}

// grant is the parsed text of the annotation, or of a [Source].
type grant struct {
	everything bool
	namespaces []string
	// malformed holds the entries that name no namespace, and so grant nothing.
	malformed  []string
	fromSource bool
}

func parse(text string) *grant {
	g := &grant{}
	for entry := range strings.SplitSeq(text, ",") {
		entry = strings.TrimSpace(entry)
		switch {
		case entry == Everything:
			g.everything = true
		case isNamespaceName(entry):
			g.namespaces = append(g.namespaces, entry)
		case entry != "":
			g.malformed = append(g.malformed, entry)
		}
	}
	return g
}

func isNamespaceName(text string) bool { return len(validation.IsDNS1123Label(text)) == 0 }

func (r *Reach) readGrant(ctx context.Context, reader plan.Reader) (*grant, error) {
	if r.SystemNamespace != "" && r.Namespace == r.SystemNamespace {
		return &grant{everything: true}, nil
	}
	if r.Source != nil {
		text, set, err := r.Source(ctx, reader, r.Namespace)
		if err != nil {
			return nil, fmt.Errorf("read the reach of namespace %s: %w", r.Namespace, err)
		}
		if set {
			g := parse(text)
			g.fromSource = true
			return g, nil
		}
	}
	namespace, found, err := kube.NamespaceKind.Get(ctx, reader, "", r.Namespace)
	if err != nil || !found {
		return &grant{}, err
	}
	return parse(namespace.Annotations[Annotation]), nil
}

// Check returns why the object is out of reach, with the command that grants it, or ""
// if it may be read and written. The caller must have left out the namespace of a
// cluster-scoped kind. Before writing a manifest, use [Reach.CheckWrite].
func (r *Reach) Check(ctx context.Context, reader plan.Reader, ref plan.Ref) (refusal string, err error) {
	switch ref.Namespace {
	case "":
		return r.require(ctx, reader, Everything, fmt.Sprintf("%s is cluster-scoped, and so", ref))
	case r.Namespace:
		return "", nil
	}
	if !isNamespaceName(ref.Namespace) {
		// Such a text must not get into a command that an administrator may paste.
		return fmt.Sprintf("%q is not a namespace's name, which has at most 63 lower-case letters, digits and dashes", ref.Namespace), nil
	}
	return r.require(ctx, reader, ref.Namespace, ref.String()+" is")
}

// require words the refusal of subject unless the grant has needed, a namespace or [Everything].
func (r *Reach) require(ctx context.Context, reader plan.Reader, needed, subject string) (refusal string, err error) {
	if r.grant == nil {
		g, err := r.readGrant(ctx, reader)
		if err != nil {
			return "", err
		}
		r.grant = g
	}
	if r.grant.everything || slices.Contains(r.grant.namespaces, needed) {
		return "", nil
	}
	refusal = fmt.Sprintf("%s out of the reach of namespace %s", subject, r.Namespace)
	if len(r.grant.malformed) > 0 {
		refusal += fmt.Sprintf(", in whose reach %q is neither a namespace's name nor *", r.grant.malformed[0])
	}
	if r.grant.fromSource {
		return fmt.Sprintf("%s; an administrator can add %s to that reach, which the controller's options set", refusal, needed), nil
	}
	if needed != Everything {
		needed = strings.Join(append(slices.Clone(r.grant.namespaces), needed), ",")
	}
	return fmt.Sprintf("%s; an administrator can grant it with: kubectl annotate namespace %s --overwrite '%s=%s'", refusal, r.Namespace, Annotation, needed), nil
}
