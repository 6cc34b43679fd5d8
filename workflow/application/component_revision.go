package application

import (
	"encoding/json"
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	// annotationComponentRevisions, on an ApplicationRevision, is a JSON map from
	// each component to the name of its revision.
	annotationComponentRevisions = "kubeplan.io/component-revisions"
	// The labels of a component's ControllerRevision.
	labelRevisedComponent = "controller.oam.dev/component"
	labelComponentHash    = "app.oam.dev/component-revision-hash"
)

// componentRevisionsOf is nil for a revision with no readable record.
func componentRevisionsOf(revision *oam.ApplicationRevision) (names map[string]string) {
	if json.Unmarshal([]byte(revision.Annotations[annotationComponentRevisions]), &names) != nil {
		return nil
	}
	return names
}

// recordName is that of a revision's ControllerRevision. A component's name may
// have characters that an object's may not.
func recordName(revision string) string {
	return strings.ToLower(strings.ReplaceAll(revision, "_", "-"))
}

// newestRecords returns all the ControllerRevisions of the Application, and each component's newest.
func newestRecords(v *view) (all []*appsv1.ControllerRevision, newest map[string]*appsv1.ControllerRevision, err error) {
	all, err = kube.ControllerRevisionKind.List(v.ctx, v.reader, plan.Query{Namespace: v.app.Namespace, Owner: v.app.UID, Fresh: true})
	newest = map[string]*appsv1.ControllerRevision{}
	for _, record := range all {
		if component := record.Labels[labelRevisedComponent]; newest[component] == nil || record.Revision > newest[component].Revision {
			newest[component] = record
		}
	}
	return all, newest, err
}

// settleComponentRevisions names each component's revision, and creates those that are new.
func settleComponentRevisions(v *view, r *release) (names map[string]string, creates []plan.Step, err error) {
	components, err := r.mentioned()
	if err != nil {
		return nil, nil, err
	}
	_, newest, err := newestRecords(v)
	if err != nil {
		return nil, nil, err
	}
	names, made := map[string]string{}, sets.New[string]()
	for _, component := range components {
		if component.Name == "" || component.Type == "" || names[component.Name] != "" {
			continue
		}
		name, record, err := settleComponentRevision(v, r.definitions, component, newest[component.Name], made)
		if err != nil {
			return nil, nil, err
		}
		names[component.Name] = name
		if record != nil {
			made.Insert(record.Name)
			creates = append(creates, kube.ControllerRevisionKind.Create(record).Because(ReasonRevisionCreated, "record component %s", component.Name))
		}
	}
	return names, creates, nil
}

// settleComponentRevision returns a record only if the revision is new.
func settleComponentRevision(v *view, definitions render.Definitions, component oam.ApplicationComponent, newest *appsv1.ControllerRevision, made sets.Set[string]) (string, *appsv1.ControllerRevision, error) {
	content := oam.ApplicationComponent{Name: component.Name, Type: component.Type, Properties: component.Properties, ExternalRevision: component.ExternalRevision}
	hash, err := hashOf([]any{content, definitions.Components[component.Type].Spec, definitions.Workloads[component.Type].Spec})
	if err != nil {
		return "", nil, err
	}
	nameOf := func(number int64) string {
		if component.ExternalRevision != "" {
			return component.ExternalRevision
		}
		return fmt.Sprintf("%s-v%d", component.Name, number)
	}
	number := int64(1)
	if newest != nil && newest.Labels[labelComponentHash] == hash {
		return nameOf(newest.Revision), nil, nil
	} else if newest != nil {
		number = newest.Revision + 1
	}
	// Another Application of the namespace may have a component of the same name.
	for ; ; number++ {
		_, taken, err := kube.ControllerRevisionKind.Get(v.ctx, v.reader, v.app.Namespace, recordName(nameOf(number)))
		if err != nil {
			return "", nil, err
		}
		if !taken && !made.Has(recordName(nameOf(number))) {
			break
		}
		if component.ExternalRevision != "" {
			return component.ExternalRevision, nil, nil
		}
	}
	// Properties may be a Secret's values, and whoever may view a namespace reads its ControllerRevisions.
	content.Properties = nil
	data, err := rawOf(content)
	if err != nil {
		return "", nil, err
	}
	record := &appsv1.ControllerRevision{Revision: number, Data: *data, ObjectMeta: metav1.ObjectMeta{
		Name: recordName(nameOf(number)), Namespace: v.app.Namespace, OwnerReferences: ownerReferences(v.app),
		Labels: map[string]string{labelRevisedComponent: component.Name, labelComponentHash: hash},
	}}
	return nameOf(number), record, nil
}

// pruneComponentRevisions keeps each component's newest record, so that its numbers only grow.
func pruneComponentRevisions(v *view, kept []*oam.ApplicationRevision) (deletes []plan.Step, err error) {
	used := sets.New[string]()
	for _, revision := range kept {
		for _, name := range componentRevisionsOf(revision) {
			used.Insert(recordName(name))
		}
	}
	all, newest, err := newestRecords(v)
	for _, record := range all {
		if component := record.Labels[labelRevisedComponent]; component != "" && newest[component] != record && !used.Has(record.Name) {
			deletes = append(deletes, kube.ControllerRevisionKind.Delete(record).Because(ReasonRevisionPruned, "no revision of the Application uses it").InLane(laneHistory))
		}
	}
	return deletes, err
}
