package main

import (
	"fmt"
	"slices"
	"strings"

	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/apimachinery/pkg/util/validation"
	"k8s.io/client-go/kubernetes/scheme"

	"github.com/kubeplan/kubeplan/plan"
)

// lastRemoval is the minor version of Kubernetes whose removed API versions no cluster in use still serves.
const lastRemoval = 27

// servedKinds judges whether a cluster would serve an object's kind. Only a live cluster
// can tell for sure, so otherwise a custom kind passes unless it looks like a slip.
type servedKinds struct {
	// standard holds the kinds of Kubernetes and of the engines.
	standard sets.Set[schema.GroupVersionKind]
	// defined holds the kinds of the CustomResourceDefinitions in the input.
	defined sets.Set[schema.GroupVersionKind]
	// live holds those of a live cluster, or is nil.
	live sets.Set[schema.GroupVersionKind]
	// earlier holds the objects of other kinds that the changes so far have had, by kind.
	earlier map[schema.GroupVersionKind][]plan.Ref
}

func newServedKinds(known []plan.KindInfo) *servedKinds {
	s := &servedKinds{standard: gvksOf(known), defined: gvksOf(nil), earlier: map[schema.GroupVersionKind][]plan.Ref{}}
	for gvk := range scheme.Scheme.AllKnownTypes() {
		obj, _ := scheme.Scheme.New(gvk) // The scheme has just listed it.
		if _, isObject := obj.(plan.Object); isObject && !isRemoved(gvk, obj) {
			s.standard.Insert(gvk)
		}
	}
	return s
}

func gvksOf(kinds []plan.KindInfo) sets.Set[schema.GroupVersionKind] {
	gvks := sets.New[schema.GroupVersionKind]()
	for _, kind := range kinds {
		gvks.Insert(kind.GVK)
	}
	return gvks
}

func isRemoved(gvk schema.GroupVersionKind, obj runtime.Object) bool {
	prerelease, ok := obj.(interface{ APILifecycleRemoved() (major, minor int) })
	if !ok {
		// The oldest alpha versions went before their types told when.
		return strings.Contains(gvk.Version, "alpha")
	}
	_, minor := prerelease.APILifecycleRemoved()
	return minor <= lastRemoval
}

// checkKinds refuses under --then-apply, as kubectl does, the kinds that a cluster would not
// serve. Elsewhere it warns of them, and of each kind that resembles one of the engines'.
func (l *loader) checkKinds(manifests []manifest) {
	served, given := l.servedKinds, sets.New[plan.Ref]()
	for _, m := range manifests {
		served.define(m.object)
		if ref := refOf("", m.object); !served.standard.Has(ref.GVK) {
			given.Insert(ref)
		}
	}
	for _, m := range manifests {
		ref := refOf("", m.object)
		l.source = m.source
		if l.change == thenApply {
			if fault := served.fault(ref, given); fault != "" {
				l.refuse(ref, "%s", fault)
				continue
			}
		}
		if _, known := l.kinds[ref.GVK]; !known && !l.unknownKinds.Has(ref.GVK) {
			l.unknownKinds.Insert(ref.GVK)
			l.warnOfKind(ref, served.fault(ref, given))
		}
	}
	for ref := range given {
		served.earlier[ref.GVK] = append(served.earlier[ref.GVK], ref)
	}
}

// define notes the kinds of an object that is a CustomResourceDefinition.
func (s *servedKinds) define(obj plan.Object) {
	gvk := apiextensionsv1.SchemeGroupVersion.WithKind("CustomResourceDefinition")
	if obj.GetObjectKind().GroupVersionKind() != gvk {
		return
	}
	var crd apiextensionsv1.CustomResourceDefinition
	_ = plan.Convert(obj, &crd, gvk) // A malformed one defines what could be read of it.
	for _, version := range crd.Spec.Versions {
		s.defined.Insert(schema.GroupVersionKind{Group: crd.Spec.Group, Version: version.Name, Kind: crd.Spec.Names.Kind})
	}
}

// fault says why a cluster would not serve an object's kind, or is empty. given holds the
// objects of its change, but for those of standard kinds.
func (s *servedKinds) fault(ref plan.Ref, given sets.Set[plan.Ref]) string {
	gvk := ref.GVK
	// A missing version has a message of its own.
	if s.serves(gvk) || gvk.Version == "" {
		return ""
	}
	named := fmt.Sprintf("kind %q in apiVersion %q", gvk.Kind, gvk.GroupVersion())
	meant := s.meantBy(ref, given)
	switch {
	case s.live != nil:
		return withDetail("the cluster has no "+named, meant)
	case !canBeCustom(gvk):
		return withDetail("Kubernetes has no "+named, meant)
	case meant != "":
		return withDetail("there is no known "+named, meant) + "; if your cluster has this kind, give its CustomResourceDefinition to -f"
	}
	return ""
}

func (s *servedKinds) serves(gvk schema.GroupVersionKind) bool {
	if s.live != nil {
		return s.live.Has(gvk) || s.defined.Has(gvk)
	}
	return s.standard.Has(gvk) || s.defined.Has(gvk) || s.earlier[gvk] != nil
}

// canBeCustom reports whether a CustomResourceDefinition could define the kind.
func canBeCustom(gvk schema.GroupVersionKind) bool {
	return strings.Contains(gvk.Group, ".") &&
		len(slices.Concat(validation.IsDNS1123Subdomain(gvk.Group), validation.IsDNS1035Label(gvk.Version), validation.IsDNS1035Label(strings.ToLower(gvk.Kind)))) == 0
}

// meantBy names the kinds for which an object's kind looks like a slip, or is empty.
func (s *servedKinds) meantBy(ref plan.Ref, given sets.Set[plan.Ref]) string {
	meant := sets.New[string]()
	add := func(gvk schema.GroupVersionKind) { meant.Insert(gvk.Kind + " in " + gvk.GroupVersion().String()) }
	served := s.live
	if served == nil {
		served = s.standard
	}
	for known := range served {
		if isSlipForStandard(ref.GVK, known) {
			add(known)
		}
	}
	for known := range s.defined {
		if ref.GVK.GroupKind() == known.GroupKind() || isSlipForCustom(ref.GVK, known) && ref.GVK.Group == known.Group {
			add(known)
		}
	}
	// Users' kinds may well resemble each other. It is a slip if it takes the place of an object.
	for known, refs := range s.earlier {
		replaced := ref
		replaced.GVK = known
		if isSlipForCustom(ref.GVK, known) && slices.Contains(refs, replaced) && !given.Has(replaced) {
			add(known)
		}
	}
	if meant.Len() == 0 {
		return ""
	}
	return "it resembles " + firstFew(meant.UnsortedList())
}
