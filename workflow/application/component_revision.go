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
func (p *pass) newestRecords() (all []*appsv1.ControllerRevision, newest map[string]*appsv1.ControllerRevision, err error) {
	all, err = kube.ControllerRevisionKind.List(p.ctx, p.reader, plan.Query{Namespace: p.app.Namespace, Owner: p.app.UID, Fresh: true})
	newest = map[string]*appsv1.ControllerRevision{}
	for _, record := range all {
		if component := record.Labels[labelRevisedComponent]; newest[component] == nil || record.Revision > newest[component].Revision {
			newest[component] = record
		}
	}
	return all, newest, err
}

func (p *pass) settleComponentRevisions() error {
	components, err := p.release.mentioned()
	if err != nil {
		return err
	}
	_, newest, err := p.newestRecords()
	if err != nil {
		return err
	}
	names, made := map[string]string{}, sets.New[string]()
	for _, component := range components {
		if component.Name == "" || component.Type == "" || names[component.Name] != "" {
			continue
		}
		if names[component.Name], err = p.settleComponentRevision(component, newest[component.Name], made); err != nil {
			return err
		}
	}
	p.release.componentRevisions = names
	return nil
}

func (p *pass) settleComponentRevision(component oam.ApplicationComponent, newest *appsv1.ControllerRevision, made sets.Set[string]) (string, error) {
	content := oam.ApplicationComponent{Name: component.Name, Type: component.Type, Properties: component.Properties, ExternalRevision: component.ExternalRevision}
	definitions := p.release.definitions
	hash, err := hashOf([]any{content, definitions.Components[component.Type].Spec, definitions.Workloads[component.Type].Spec})
	if err != nil {
		return "", err
	}
	nameOf := func(number int64) string {
		if component.ExternalRevision != "" {
			return component.ExternalRevision
		}
		return fmt.Sprintf("%s-v%d", component.Name, number)
	}
	number := int64(1)
	if newest != nil && newest.Labels[labelComponentHash] == hash {
		return nameOf(newest.Revision), nil
	} else if newest != nil {
		number = newest.Revision + 1
	}
	// Another Application of the namespace may have a component of the same name.
	for ; ; number++ {
		_, taken, err := kube.ControllerRevisionKind.Get(p.ctx, p.reader, p.app.Namespace, recordName(nameOf(number)))
		if err != nil {
			return "", err
		}
		if !taken && !made.Has(recordName(nameOf(number))) {
			break
		}
		if component.ExternalRevision != "" {
			return component.ExternalRevision, nil
		}
	}
	data, err := rawOf(content)
	if err != nil {
		return "", err
	}
	record := &appsv1.ControllerRevision{Revision: number, Data: *data, ObjectMeta: metav1.ObjectMeta{
		Name: recordName(nameOf(number)), Namespace: p.app.Namespace, OwnerReferences: p.ownerReferences(),
		Labels: map[string]string{labelRevisedComponent: component.Name, labelComponentHash: hash},
	}}
	made.Insert(record.Name)
	p.first.Add(kube.ControllerRevisionKind.Create(record).Because(ReasonRevisionCreated, "record component %s", component.Name))
	return nameOf(number), nil
}

// pruneComponentRevisions keeps each component's newest record, so that its numbers only grow.
func (p *pass) pruneComponentRevisions(kept []*oam.ApplicationRevision) error {
	used := sets.New[string]()
	for _, revision := range kept {
		for _, name := range componentRevisionsOf(revision) {
			used.Insert(recordName(name))
		}
	}
	all, newest, err := p.newestRecords()
	for _, record := range all {
		if component := record.Labels[labelRevisedComponent]; component != "" && newest[component] != record && !used.Has(record.Name) {
			p.last.Add(kube.ControllerRevisionKind.Delete(record).Because(ReasonRevisionPruned, "no revision of the Application uses it").InLane(laneHistory))
		}
	}
	return err
}
