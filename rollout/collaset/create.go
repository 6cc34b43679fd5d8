package collaset

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/brief"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

type creator struct {
	*snapshot
	ids       *idTable
	revisions *revisionCache
	renderer  *renderer
	claims    *claimIndex
	out       *work
}

// createPods makes a pod for each ID that lacks one, in the order of the IDs.
//
// A plan makes at most one more of a version than there are, so they come in batches of
// 1, 2, 4 and so on. Those of a version share a lane, which ends at the first refusal.
// The reason is [ReasonScaleOut] while an ID lacks its pod, and else empty.
func createPods(snapshot *snapshot, ids *idTable, renderer *renderer, claims *claimIndex) (out *work, scaling plan.Reason) {
	p := creator{snapshot, ids, renderer.revisions, renderer, claims, newWork(snapshot, ReasonScaleOutFailed)}
	var names sets.Set[string]
	var batch batches
	for _, u := range slices.SortedFunc(slices.Values(p.ids.units), byID) {
		if u.pod != nil || u.unsettled || u.marked(keyScaleIn) || u.replacement != nil {
			continue
		}
		if names == nil {
			names, batch = sets.New[string](), newBatches(p.ids.units)
			for _, other := range p.ids.units {
				names.Insert(other.data[keyPodName])
			}
		}
		scaling = ReasonScaleOut
		if !p.renderer.renders(u.recorded(), p.out, kusion.CollaSetScale) || !p.settleName(u, names) {
			continue
		}
		// A pod that shares its name or claims with the one before it waits for that one to vanish.
		if len(u.dying) > 0 && (p.namesBySequence() || len(p.revisions.claimTemplates(u.data[keyRevision])) > 0) {
			p.out.WaitOn(p.ref, kube.PodKind.RefOf(u.dying[0]), ReasonTerminating, "instance %d gets its next pod once %s is gone", u.id, u.dying[0].Name)
			continue
		}
		if !batch.hasRoom(u.recorded()) {
			continue
		}
		lane := fmt.Sprint("create/", u.recorded())
		if volumes, ok := p.provideClaims(u, lane); ok {
			batch.planned[u.recorded()]++
			u.mark(keyUnseen, u.marked(keyUnseen) || !u.awaitsNewPod() && p.vacant(u))
			create := p.createPod(u, volumes).InLane(lane)
			create.Unordered = true
			p.out.Add(create)
		}
	}
	return p.out, scaling
}

// batches counts, by version, the live pods and those that this plan creates.
type batches struct {
	live, planned map[version]int
	// rewritten holds the versions of which a pod never matched the selector.
	rewritten sets.Set[version]
}

func newBatches(units []*unit) batches {
	b := batches{live: map[version]int{}, planned: map[version]int{}, rewritten: sets.New[version]()}
	for _, u := range units {
		if u.rewritten {
			b.rewritten.Insert(u.running())
		} else if u.pod != nil {
			b.live[u.made()]++
		}
	}
	return b
}

func (b batches) hasRoom(v version) bool { return b.planned[v] <= b.live[v] && !b.rewritten.Has(v) }

// settleName records the name of the ID's next pod, and reports whether it can be
// used. A recorded name whose pod is merely not in view stays: creating it again
// is harmless, where a second name would give the ID a second pod.
func (p creator) settleName(u *unit, taken sets.Set[string]) bool {
	name := u.data[keyPodName]
	bearer := get(p.snapshot, kube.PodKind, plan.Query{Name: name})
	sequenced := brief.Join(p.set.Name, u.idText(), brief.MaxLabel)
	switch {
	case name != "" && bearer == nil && (!p.namesBySequence() || name == sequenced):
		return true
	case !p.vacant(u):
		return false
	case p.namesBySequence():
		u.put(keyPodName, sequenced)
		bearer = get(p.snapshot, kube.PodKind, plan.Query{Name: sequenced})
		if bearer != nil && !u.sees(bearer) {
			p.out.fail(kusion.CollaSetScale, kube.PodKind.RefOf(bearer), ReasonNameTaken, "instance %d needs the name %s, which another pod has", u.id, sequenced)
			return false
		}
		return true
	case bearer != nil && u.awaitsNewPod() && bearer.DeletionTimestamp == nil && !p.controls(bearer) && !excluded(bearer):
		// A pod of another name would lose its owner too, and so on without end.
		p.out.reportRewritten(bearer, "without its owner reference, so instance %d gets no other", u.id)
		return false
	}
	seed := []string{string(p.set.UID), u.idText(), ""}
	if p.ids.context != nil {
		seed[2] = p.ids.context.ResourceVersion
	}
	for attempt := 0; ; attempt++ {
		name = brief.Join(p.set.Name, suffix(append(seed, strconv.Itoa(attempt))...), brief.MaxLabel)
		if !taken.Has(name) && get(p.snapshot, kube.PodKind, plan.Query{Name: name}) == nil {
			taken.Insert(name)
			u.put(keyPodName, name)
			return true
		}
	}
}

// suffix returns five characters, like those of a generated name, that the parts determine.
func suffix(parts ...string) string {
	const alphabet = "bcdfghjklmnpqrstvwxz2456789"
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	text := sum[:5]
	for i, b := range text {
		text[i] = alphabet[int(b)%len(alphabet)]
	}
	return string(text)
}

func (p creator) createPod(u *unit, volumes []corev1.Volume) plan.Step {
	shared, _ := p.renderer.render(u.recorded()) // createPods has seen it render.
	template := shared.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = p.set.Namespace, u.data[keyPodName]
	own(p.set, pod)
	pod.Labels[kusion.PodInstanceIDLabelKey] = u.idText()
	if p.namesBySequence() {
		// A host name is one DNS label, where a pod's name may have dots.
		pod.Spec.Hostname = strings.ReplaceAll(pod.Name, ".", "-")
	}
	pod.Spec.Volumes = append(volumes, slices.DeleteFunc(pod.Spec.Volumes, func(own corev1.Volume) bool {
		return slices.ContainsFunc(volumes, func(claimed corev1.Volume) bool { return claimed.Name == own.Name })
	})...)
	pod = lifecycle.OptIn(pod)

	stage, role := kusion.PodCompletingLabel, "the next pod of instance"
	if u.marked(keyJustCreated) {
		stage, role = kusion.PodCreatingLabel, "instance"
	}
	pod.Labels[stage] = strconv.FormatInt(p.now.UnixNano(), 10)
	message := fmt.Sprintf("%s %d, from revision %s", role, u.id, u.data[keyRevision])
	if u.origin != nil {
		origin := u.origin.podName()
		pod.Labels[kusion.PodReplacePairOriginName] = origin
		message += ", to replace " + origin
	}
	return kube.PodKind.Create(pod).Because(ReasonScaleOut, "%s", message)
}
