package render

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/util/validation"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// finish names and labels what the templates made, and notes what Health will need.
func (g *rendering) finish() (Rendered, error) {
	workload, err := g.finishWorkload()
	if err != nil {
		return Rendered{}, fmt.Errorf("output: %w", err)
	}
	result := Rendered{Workload: workload, context: g.Context, subjects: g.subjects(workload.Ref)}
	component := &result.subjects[0]
	makers, places := map[plan.Ref]string{unversioned(workload.Ref): "output"}, map[plan.Ref]int{}
	if !component.managed {
		places[unversioned(workload.Ref)] = 0
		result.Objects = append(result.Objects, workload)
		component.required = append(component.required, workload.Ref)
	}
	for _, other := range g.others {
		maker, owner := "outputs."+other.key, component
		if other.trait != nil {
			maker, owner = other.trait.String()+": "+maker, &result.subjects[1+other.trait.index]
		}
		object, err := g.finishOther(other, component.output)
		if err != nil {
			return Rendered{}, fmt.Errorf("%s: %w", maker, err)
		}
		id := unversioned(object.Ref)
		if i, taken := places[id]; taken {
			if !alike(result.Objects[i], object) {
				g.warn(ReasonRenderedTwice, "%s: %s is made by %s and otherwise by %s; the second is applied", g.name, object.Ref, makers[id], maker)
			}
			result.replace(i, supersede(result.Objects[i], object))
		} else {
			places[id], result.Objects = len(result.Objects), append(result.Objects, object)
		}
		makers[id] = maker
		owner.required = append(owner.required, object.Ref)
		put(&owner.outputs, other.key, object.Ref)
	}
	slices.SortStableFunc(result.Objects, func(a, b Object) int { return cmp.Compare(stageOrder(a.Stage), stageOrder(b.Stage)) })
	result.Deferred = slices.ContainsFunc(result.subjects, func(s subject) bool { return s.deferred })

	scopes, err := g.scopes()
	result.Warnings = g.warnings
	result.status = oam.ApplicationComponentStatus{
		Name: g.Component.Name, Namespace: g.Context.namespace(), Cluster: memberName(g.Context.Cluster),
		WorkloadDefinition: g.workloadKind(), Scopes: scopes,
	}
	return result, err
}

func unversioned(ref plan.Ref) plan.Ref {
	ref.GVK.Version = ""
	return ref
}

func stageOrder(stage oam.StageType) int {
	switch stage {
	case oam.PreDispatch:
		return 0
	case oam.PostDispatch:
		return 2
	default:
		return 1
	}
}

// subjects returns the component and its traits, as yet without their objects.
func (g *rendering) subjects(workload plan.Ref) []subject {
	component := subject{
		stage: oam.DefaultDispatch, properties: g.properties, output: workload,
		readiness: g.readiness(workload),
		managed:   slices.ContainsFunc(g.traits, func(t trait) bool { return t.ManageWorkload }),
	}
	component.judgeBy(g.componentSpec.status)
	if g.chart != nil && g.chart.ref.GVK.Kind != "" {
		component.output = g.chart.ref
		// Its name is only a convention, so only a policy that reads it makes it a must.
		if component.healthPolicy != "" && !component.managed {
			component.required = []plan.Ref{g.chart.ref}
		}
	}
	subjects := append(make([]subject, 0, 1+len(g.traits)), component)
	for i := range g.traits {
		t := &g.traits[i]
		s := subject{trait: t.typeName, stage: t.stage(), properties: t.properties, deferred: g.WorkloadStatus == nil && t.needsStatus()}
		s.judgeBy(t.Status)
		subjects = append(subjects, s)
	}
	return subjects
}

// readiness returns the check that the workload's kind needs beside any health policy, or nil.
func (g *rendering) readiness(workload plan.Ref) *readiness {
	switch {
	case g.chart != nil:
		return &readiness{ref: workload, judge: judgeRelease}
	case g.isTerraform():
		return &readiness{ref: workload, judge: judgeConfiguration}
	case IsRefObjects(g.Component.Type) && !usesCUE(g.componentSpec.status):
		return &readiness{ref: workload, judge: judgeWorkload}
	}
	return nil
}

func (g *rendering) finishWorkload() (Object, error) {
	if g.chart != nil {
		if err := g.chart.addPostRenderer(g.workload); err != nil {
			return Object{}, err
		}
	}
	labels := map[string]string{oam.ResourceTypeLabel: oam.ResourceTypeWorkload, oam.WorkloadTypeLabel: revisionName(g.Component.Type)}
	if g.componentSpec.revisionLabel != "" {
		labels[g.componentSpec.revisionLabel] = g.Context.Revision
	}
	object, err := g.identify(g.workload, g.replicaName(), labels, false)
	if err == nil && g.NameByRevision && object.Ref.GVK.GroupKind() == (schema.GroupKind{Group: "apps", Kind: "Deployment"}) {
		object.Ref.Name = g.Context.Revision
		object.Manifest.SetName(object.Ref.Name)
	}
	object.Stage = oam.DefaultDispatch
	return object, err
}

func (g *rendering) finishOther(other extraObject, workload plan.Ref) (Object, error) {
	maker := cmp.Or(other.trait, &trait{})
	traitType := cmp.Or(maker.typeName, oam.AuxiliaryWorkload)
	labels := map[string]string{oam.ResourceTypeLabel: oam.ResourceTypeTrait, oam.TraitTypeLabel: revisionName(traitType), oam.TraitResourceLabel: other.key}
	object, err := g.identify(other.value, defaultName(g.replicaName(), traitType, maker.position, other.key), labels, maker.ControlPlaneOnly)
	object.Stage, object.Trait, object.Key = maker.stage(), maker.typeName, other.key
	if err != nil || maker.WorkloadRefPath == "" {
		return object, err
	}
	path, err := tree.ParsePath(maker.WorkloadRefPath)
	if err == nil {
		apiVersion, kind := workload.GVK.ToAPIVersionAndKind()
		err = path.Set(object.Manifest.Object, map[string]any{"apiVersion": apiVersion, "kind": kind, "name": workload.Name})
	}
	if err != nil {
		return Object{}, fmt.Errorf("workloadRefPath: %w", err)
	}
	return object, nil
}

// replicaName keeps the unnamed objects of a component's replicas apart.
func (g *rendering) replicaName() string {
	if key := g.Component.ReplicaKey; key != "" {
		return g.Component.Name + "-" + strings.ToLower(key)
	}
	return g.Component.Name
}

// defaultName names an object whose template does not. The result is stored in
// clusters. It outlasts edits of the object and of the trait's pinned revision.
func defaultName(component, traitType string, position int, key string) string {
	prefix := component + "-" + strings.ToLower(unpinned(traitType))
	return brief.Join(prefix, shortHash(prefix+"/"+strconv.Itoa(position)+"/"+key), validation.DNS1123LabelMaxLength)
}
