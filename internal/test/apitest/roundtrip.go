// Package apitest holds the tests that every API group and stored object passes.
package apitest

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/diff"
	"k8s.io/apimachinery/pkg/util/intstr"
	forkedjson "k8s.io/apimachinery/third_party/forked/golang/json"
	"sigs.k8s.io/randfill"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/crds"
)

// Seeds returns how many seeds a property test tries: all, or a fifth under -short.
func Seeds(all int64) int64 {
	if testing.Short() {
		return all / 5
	}
	return all
}

// Kinds checks, on seeded random objects of each kind, that no field is lost in a
// deep copy, in JSON or to the CRD's pruning, and that validation does not panic.
// It also holds each kind against its scheme, and its CRD with the descriptions in it.
// The fillers are randfill functions for types that take only some values.
func Kinds(t *testing.T, addToScheme func(*runtime.Scheme) error, kinds []plan.KindInfo, fillers ...any) {
	t.Helper()
	scheme := runtime.NewScheme()
	require.NoError(t, addToScheme(scheme))
	for _, kind := range kinds {
		t.Run(kind.GVK.Kind, func(t *testing.T) {
			assert.True(t, scheme.Recognizes(kind.GVK), "the kind is in the scheme")
			assert.True(t, scheme.Recognizes(kind.GVK.GroupVersion().WithKind(kind.GVK.Kind+"List")), "its list is in the scheme")
			structure := structureOf(t, kind)
			checkDescriptions(t, kind, structure)
			for seed := range Seeds(20) {
				obj := Random(kind, seed, fillers...)
				roundTrip(t, kind, structure, obj, seed)
				require.Implements(t, (*plan.Validatable)(nil), obj)
				plan.Validate(kind.GVK, obj, nil)
				plan.Validate(kind.GVK, obj, Random(kind, seed+1, fillers...))
			}
		})
	}
}

// Random returns an object of the kind with its fields filled from the seed. Even
// seeds leave no field empty.
func Random(kind plan.KindInfo, seed int64, fillers ...any) plan.Object {
	obj := kind.New()
	randfill.NewWithSeed(seed).NilChance(0.3*float64(seed%2)).NumElements(1, 2).Funcs(
		func(t *metav1.Time, c randfill.Continue) { t.Time = time.Unix(1+c.Int63n(1<<31), 0) },
		func(q *resource.Quantity, c randfill.Continue) {
			*q = *resource.NewQuantity(c.Int63n(1000), resource.DecimalSI)
		},
		func(v *intstr.IntOrString, c randfill.Continue) { *v = intstr.FromInt32(c.Int31()) },
		func(r *runtime.RawExtension, c randfill.Continue) { r.Raw = fmt.Appendf(nil, `{"n":%d}`, c.Int31()) },
		func(m *metav1.ObjectMeta, c randfill.Continue) {
			m.Name, m.Namespace = c.String(0), c.String(0)
			c.Fill(&m.Labels)
			c.Fill(&m.Annotations)
		},
	).Funcs(fillers...).Fill(obj)
	obj.GetObjectKind().SetGroupVersionKind(kind.GVK)
	return obj
}

func roundTrip(t *testing.T, kind plan.KindInfo, structure *schema.Structural, obj plan.Object, seed int64) {
	t.Helper()
	require.Equal(t, obj, obj.DeepCopyObject(), "deep copy, seed %d", seed)

	tree := &unstructured.Unstructured{}
	require.NoError(t, plan.Convert(obj, tree, kind.GVK))
	pruned := pruning.PruneWithOptions(tree.DeepCopy().Object, structure, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	// The CRDs are generated from the k8s.io/api of go.mod, and a newer one has more fields.
	pruned = slices.DeleteFunc(pruned, func(path string) bool { return declaredByKubernetes(obj, path) })
	require.Empty(t, pruned, "fields that the CRD drops, seed %d", seed)

	back := kind.New()
	require.NoError(t, plan.Convert(tree, back, kind.GVK))
	if !equality.Semantic.DeepEqual(obj, back) {
		t.Fatalf("seed %d: JSON lost a field:\n%s", seed, diff.Diff(obj, back))
	}
}

// declaredByKubernetes reports whether the field at a path, such as a.b[0].c, is one of k8s.io/api.
func declaredByKubernetes(obj plan.Object, path string) (declared bool) {
	parent := reflect.TypeOf(obj)
	for segment := range strings.SplitSeq(path, ".") {
		for parent.Kind() == reflect.Pointer || parent.Kind() == reflect.Slice {
			parent = parent.Elem()
		}
		name, _, _ := strings.Cut(segment, "[")
		child, _, _, err := forkedjson.LookupPatchMetadataForStruct(parent, name)
		if err != nil {
			return false
		}
		declared, parent = isKubernetesField(parent, name), child
	}
	return declared
}

// isKubernetesField reports whether a struct has the named field from k8s.io/api, itself or by embedding.
func isKubernetesField(t reflect.Type, name string) bool {
	for i := 0; t.Kind() == reflect.Struct && i < t.NumField(); i++ {
		if field := t.Field(i); field.Anonymous && isKubernetesField(field.Type, name) {
			return true
		} else if tag, _, _ := strings.Cut(field.Tag.Get("json"), ","); tag == name {
			return strings.HasPrefix(t.PkgPath(), "k8s.io/api/")
		}
	}
	return false
}

// structureOf returns the schema of the kind's CRD, which must agree with the kind.
func structureOf(t *testing.T, kind plan.KindInfo) *schema.Structural {
	t.Helper()
	definitions, err := crds.Load(kind.GVK.Group)
	require.NoError(t, err)
	for _, definition := range definitions {
		if definition.GetName() != kind.Resource+"."+kind.GVK.Group {
			continue
		}
		data, err := definition.MarshalJSON()
		require.NoError(t, err)
		var crd apiextensionsv1.CustomResourceDefinition
		require.NoError(t, json.Unmarshal(data, &crd))
		assert.Equal(t, kind.ClusterScoped, crd.Spec.Scope == apiextensionsv1.ClusterScoped, "cluster-scoped")
		for _, version := range crd.Spec.Versions {
			if version.Name != kind.GVK.Version {
				continue
			}
			assert.Equal(t, kind.StatusSubresource, version.Subresources != nil && version.Subresources.Status != nil, "status subresource")
			var props apiextensions.JSONSchemaProps
			require.NoError(t, apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(version.Schema.OpenAPIV3Schema, &props, nil))
			structure, err := schema.NewStructural(&props)
			require.NoError(t, err)
			return structure
		}
	}
	t.Fatalf("no CRD serves %s", kind.GVK)
	return nil
}
