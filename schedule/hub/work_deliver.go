package hub

import (
	"bytes"
	"context"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	plannerstatus "github.com/kubeplan/kubeplan/internal/planner/status"
	"github.com/kubeplan/kubeplan/plan"
	workapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// delivery is one target cluster's Work.
type delivery struct {
	cluster string
	// stored is nil if the cluster has no Work, or one that is being deleted.
	stored *work
	// next is the Work as it should be, or nil if it must not be written.
	next *work
}

// changesManifest reports whether a Work that exists is to get another manifest.
func (dl delivery) changesManifest() bool {
	return dl.stored != nil && dl.next != nil && !bytes.Equal(dl.stored.manifest(), dl.next.manifest())
}

// render returns a delivery for each target.
func (d *dispatch) render(ctx context.Context, r plan.Reader, x *renderer, targets []string) ([]delivery, error) {
	deliveries := make([]delivery, len(targets))
	for i, cluster := range targets {
		dl := &deliveries[i]
		dl.cluster = cluster
		w := d.works[cluster]
		switch conflict := d.conflicts[cluster]; {
		case conflict != nil:
			d.out.WaitOn(d.binding.ref, conflict.ref, ReasonNameConflict, "%s belongs to another binding; it gets its own once that is deleted", conflict.ref)
			continue
		case w == nil && d.hasRun(x.template, cluster):
			d.out.Warn(d.binding.ref, ReasonRunPinned, "%s has finished, so it gets no new Work; to run it again, delete it and create it again", d.binding.template())
			continue
		case w == nil:
			w = newWork(d.binding, cluster)
		case w.deleting():
			d.out.WaitOn(d.binding.ref, w.ref, ReasonWorkTerminating, "%s is made again once the member side has let go of it", w.ref)
			d.syncRemoval(w, cluster, w.templateDeleted(), "")
			continue
		default:
			dl.stored, w = w, w.clone()
			delete(w.Annotations, workapi.TemplateDeletedAnnotation)
			delete(w.Annotations, workapi.PurgeModeAnnotation)
		}
		rendered, err := x.fill(ctx, r, w, cluster, &d.out)
		if err != nil {
			return nil, err
		}
		if rendered {
			dl.next = w
		}
	}
	return deliveries, nil
}

func (d *dispatch) hasRun(template *unstructured.Unstructured, cluster string) bool {
	_, finished := finishedIn(d.binding, cluster)
	return finished || d.binding.runsOnce() && finishedEverywhere(template)
}

// deliver writes the Works. While the workload has yet to go from the blocking clusters,
// it starts in no other, and gains no replica.
func (d *dispatch) deliver(ctx context.Context, r plan.Reader, x *renderer, deliveries []delivery, blocking []string) error {
	var held []string
	for _, dl := range deliveries {
		if dl.next == nil {
			continue
		}
		if len(blocking) > 0 && (dl.stored == nil || x.replicasIn(dl.next) > x.replicasIn(dl.stored)) {
			held = append(held, dl.cluster)
			continue
		}
		// An old view could lack a copy that has to go first, or a run that has been made.
		if (purgesDirectly(d.binding) || d.binding.runsOnce()) && (dl.stored == nil || dl.changesManifest()) {
			d.needsFreshRead = true
		}
		if err := d.writeWork(ctx, r, dl.next, dl.cluster); err != nil {
			return err
		}
	}
	if len(held) > 0 {
		d.out.Wait(d.binding.ref, ReasonOldCopyRemains,
			"it is sent to %s once it is gone from %s, as purgeMode Directly asks; if that cluster is lost and runs nothing, delete its Cluster",
			brief.List(held), brief.List(blocking))
	}
	return nil
}

func (d *dispatch) writeWork(ctx context.Context, r plan.Reader, w *work, cluster string) error {
	if w.stored != nil {
		plannerstatus.AddIfFits(&d.out, w.write().Because(ReasonWorkChanged, "follow a change of the template, its overrides or its binding"))
		return nil
	}
	if taken, err := d.nameIsReserved(ctx, r); err != nil || taken {
		return err
	}
	_, found, err := kube.NamespaceKind.Get(ctx, r, "", w.Namespace)
	if err != nil {
		return err
	}
	if !found {
		// Otherwise whoever may write a binding could make any number of namespaces.
		clusters, err := readFleet(ctx, r, cluster, specChanged)
		if err != nil {
			return err
		}
		if !clusters.has(cluster) {
			d.out.Wait(d.binding.ref, ReasonClusterMissing, "has no Work for %s until there is a Cluster or MemberCluster of that name", cluster)
			return nil
		}
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: w.Namespace}}
		d.out.Add(kube.NamespaceKind.Create(namespace).Because(ReasonClusterAdded, "to hold the cluster's Works").InLane(w.Namespace))
	}
	plannerstatus.AddIfFits(&d.out, w.write().Because(ReasonClusterAdded, "send %s", d.binding.template()))
	return nil
}

// nameIsReserved reports, with a wait, a hand-written v0.2.0 binding that is named as
// another namespace's would be. Its Works take its name, and so would keep theirs out.
func (d *dispatch) nameIsReserved(ctx context.Context, r plan.Reader) (bool, error) {
	b := d.binding
	if !b.legacy() || b.ref == bindingRef(b.template(), true) {
		return false, nil
	}
	words := strings.Split(b.Name, "-")
	// A kind and a name follow the namespace.
	for length := 1; length <= len(words)-2; length++ {
		namespace := strings.Join(words[:length], "-")
		_, found, err := kube.NamespaceKind.Get(ctx, r, "", namespace)
		if err != nil {
			return false, err
		}
		if found && namespace != b.Namespace {
			d.out.Wait(b.ref, ReasonNameConflict, "its name is that of a binding of the namespace %s; name it %s", namespace, bindingRef(b.template(), true).Name)
			return true, nil
		}
	}
	return false, nil
}
