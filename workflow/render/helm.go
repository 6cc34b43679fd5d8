package render

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"fmt"
	"maps"
	"strings"

	jsonpatch "github.com/evanphx/json-patch/v5"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

const defaultFluxInterval = "5m0s"

// chart is the workload that a Helm chart is expected to make.
type chart struct {
	ref plan.Ref
	// patch is what traits have asked of it so far, or nil.
	patch *Value
}

func (g *rendering) renderHelm(helm *oam.Helm) error {
	repository, err := decodeObject(&helm.Repository)
	if err != nil {
		return fmt.Errorf("spec.schematic.helm.repository: %w", err)
	}
	release, err := decodeObject(&helm.Release)
	if err != nil {
		return fmt.Errorf("spec.schematic.helm.release: %w", err)
	}
	name := g.Context.AppName + "-" + g.Component.Name
	source := map[string]any{"kind": "HelmRepository", "name": name, "namespace": g.Context.namespace()}
	if err := unstructured.SetNestedMap(release, source, "chart", "spec", "sourceRef"); err != nil {
		return fmt.Errorf("spec.schematic.helm.release.chart: %w", err)
	}
	values, ok := release["values"].(map[string]any)
	if !ok && release["values"] != nil {
		return errors.New("spec.schematic.helm.release.values: must be a map")
	}
	merged := map[string]any{}
	maps.Copy(merged, values)
	maps.Copy(merged, g.properties)
	if len(merged) > 0 {
		release["values"] = merged
	}
	flux := func(apiVersion, kind string, spec map[string]any) *Value {
		if spec["interval"] == nil {
			spec["interval"] = defaultFluxInterval
		}
		return valueOf(map[string]any{"apiVersion": apiVersion, "kind": kind, "metadata": map[string]any{"name": name}, "spec": spec})
	}
	g.workload = flux("helm.toolkit.fluxcd.io/"+cmp.Or(g.HelmReleaseVersion, "v2"), "HelmRelease", release)
	g.others = append(g.others, extraObject{key: "repository", value: flux("source.toolkit.fluxcd.io/"+cmp.Or(g.HelmRepositoryVersion, "v1"), "HelmRepository", repository)})
	g.chart = &chart{ref: g.chartWorkload(name, release)}
	return nil
}

// chartWorkload follows Flux in naming the release, and the convention of charts in naming their workload.
func (g *rendering) chartWorkload(name string, release map[string]any) plan.Ref {
	target := tree.TextAt(release, "targetNamespace")
	if target != "" {
		name = target + "-" + name
	}
	name = shortenedByFlux(cmp.Or(tree.TextAt(release, "releaseName"), name))
	if chartName := tree.TextAt(release, "chart", "spec", "chart"); !strings.Contains(name, chartName) {
		name += "-" + chartName
	}
	kind := g.declaredKind()
	return plan.Ref{
		Cluster:   memberName(g.Context.Cluster),
		GVK:       schema.FromAPIVersionAndKind(kind.APIVersion, kind.Kind),
		Namespace: cmp.Or(target, g.Context.namespace()),
		Name:      strings.TrimSuffix(name[:min(len(name), validation.DNS1123LabelMaxLength)], "-"),
	}
}

// shortenedByFlux fits a release's name into Helm's limit as Flux does.
func shortenedByFlux(name string) string {
	const limit, kept, hashBytes = 53, 40, 6
	if len(name) <= limit {
		return name
	}
	sum := sha256.Sum256([]byte(name))
	return fmt.Sprintf("%s-%x", name[:kept], sum[:hashBytes])
}

func judgeRelease(release *unstructured.Unstructured) (why, message string) {
	for _, condition := range tree.MapsAt(release.Object, "status", "conditions") {
		if condition["type"] != "Ready" {
			continue
		}
		message = tree.TextAt(condition, "message")
		observed, stated := condition["observedGeneration"].(int64)
		switch {
		case stated && observed < release.GetGeneration():
		case condition["status"] == "True":
			return "", message
		default:
			return brief.Message(fmt.Sprintf("is not Ready (%s): %s", tree.TextAt(condition, "reason"), message)), message
		}
	}
	return "is not Ready yet", message
}

// outline is all that is known of the workload without reading the chart.
func (c *chart) outline() map[string]any {
	apiVersion, kind := c.ref.GVK.ToAPIVersionAndKind()
	return map[string]any{"apiVersion": apiVersion, "kind": kind}
}

func (c *chart) apply(patch *Value) (err error) {
	if c.ref.GVK.Kind == "" {
		return errors.New("the definition of a Helm component must give spec.workload.definition, the kind to patch")
	}
	if c.patch == nil {
		c.patch = valueOf(c.outline())
	}
	if patch.PatchStrategy == strategyMergePatch {
		// The result is itself a patch, so it must keep the nulls that remove fields.
		c.patch, err = patchAsJSON(c.patch, patch, jsonpatch.MergeMergePatches)
	} else {
		c.patch, err = applyPatch(c.patch, patch)
	}
	return err
}

// addPostRenderer hands the traits' patch to Flux, which applies it to what Helm renders.
func (c *chart) addPostRenderer(release *Value) error {
	if c.patch == nil || len(c.patch.Fields) == len(c.outline()) {
		return nil
	}
	patch := c.patch.Tree().(map[string]any)
	if err := unstructured.SetNestedField(patch, c.ref.Name, "metadata", "name"); err != nil {
		return fmt.Errorf("patch: %w", err)
	}
	text, err := json.Marshal(patch)
	if err != nil {
		return err
	}
	target := map[string]any{"version": c.ref.GVK.Version, "kind": c.ref.GVK.Kind, "name": c.ref.Name}
	if c.ref.GVK.Group != "" {
		target["group"] = c.ref.GVK.Group
	}
	spec := release.Fields["spec"].Fields
	var renderers []*Value
	if existing := spec["postRenderers"]; existing != nil {
		renderers = existing.Items
	}
	entry := map[string]any{"kustomize": map[string]any{"patches": []any{map[string]any{"target": target, "patch": string(text)}}}}
	spec["postRenderers"] = &Value{Items: append(renderers, valueOf(entry))}
	return nil
}
