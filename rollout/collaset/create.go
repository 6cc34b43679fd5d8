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

func (s *pass) namesBySequence() bool {
	return s.set.Spec.NamingStrategy.PodNamingSuffixPolicy == kusion.PodNamingSuffixPolicyPersistentSequence
}

// keepsIdentity reports whether a pod of this version shares its name or claims
// with the one before it, and so must wait for that one to vanish.
func (s *pass) keepsIdentity(v version) bool {
	return s.namesBySequence() || len(s.claimTemplates(v.revision)) > 0
}

// createPods makes a pod for each ID that lacks one, in the order of the IDs.
//
// A plan makes at most one more of a version than there are, so they come in batches of
// 1, 2, 4 and so on. Those of a version share a lane, which ends at the first refusal.
func (s *pass) createPods() {
	var names sets.Set[string]
	var batch batches
	for _, u := range slices.SortedFunc(slices.Values(s.units), byID) {
		if u.pod != nil || u.unsettled || u.marked(keyScaleIn) || u.replacement != nil {
			continue
		}
		if names == nil {
			names, batch = sets.New[string](), newBatches(s.units)
			for _, other := range s.units {
				names.Insert(other.data[keyPodName])
			}
		}
		if s.scaling == "" {
			s.scaling = ReasonScaleOut
		}
		if !s.renders(u.recorded(), kusion.CollaSetScale) || !s.settleName(u, names) {
			continue
		}
		if len(u.dying) > 0 && s.keepsIdentity(u.recorded()) {
			s.work.WaitOn(s.ref, kube.PodKind.RefOf(u.dying[0]), ReasonTerminating, "instance %d gets its next pod once %s is gone", u.id, u.dying[0].Name)
			continue
		}
		if !batch.hasRoom(u.recorded()) {
			continue
		}
		lane := fmt.Sprint("create/", u.recorded())
		if volumes, ok := s.provideClaims(u, lane); ok {
			batch.planned[u.recorded()]++
			u.mark(keyUnseen, u.marked(keyUnseen) || !u.awaitsPod() && s.vacant(u))
			s.work.Add(s.createPod(u, volumes).InLane(lane))
		}
	}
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
			b.live[u.running()]++
		}
	}
	return b
}

func (b batches) hasRoom(v version) bool { return b.planned[v] <= b.live[v] && !b.rewritten.Has(v) }

// settleName records the name of the ID's next pod, and reports whether it can be
// used. A recorded name whose pod is merely not in view stays: creating it again
// is harmless, where a second name would give the ID a second pod.
func (s *pass) settleName(u *unit, taken sets.Set[string]) bool {
	name := u.data[keyPodName]
	bearer := get(s, kube.PodKind, plan.Query{Name: name})
	sequenced := brief.Join(s.set.Name, u.idText(), brief.MaxLabel)
	switch {
	case name != "" && bearer == nil && (!s.namesBySequence() || name == sequenced):
		return true
	case !s.vacant(u):
		return false
	case s.namesBySequence():
		u.put(keyPodName, sequenced)
		if bearer = get(s, kube.PodKind, plan.Query{Name: sequenced}); bearer != nil && !u.sees(bearer) {
			s.trouble(kusion.CollaSetScale, kube.PodKind.RefOf(bearer), ReasonNameTaken, "instance %d needs the name %s, which another pod has", u.id, sequenced)
			return false
		}
		return true
	}
	seed := []string{string(s.set.UID), u.idText(), ""}
	if s.context != nil {
		seed[2] = s.context.ResourceVersion
	}
	for attempt := 0; ; attempt++ {
		name = brief.Join(s.set.Name, suffix(append(seed, strconv.Itoa(attempt))...), brief.MaxLabel)
		if !taken.Has(name) && get(s, kube.PodKind, plan.Query{Name: name}) == nil {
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

func (s *pass) createPod(u *unit, volumes []corev1.Volume) plan.Step {
	shared, _ := s.render(u.recorded()) // createPods has seen it render.
	template := shared.DeepCopy()
	pod := &corev1.Pod{ObjectMeta: template.ObjectMeta, Spec: template.Spec}
	pod.Namespace, pod.Name = s.set.Namespace, u.data[keyPodName]
	own(s.set, pod)
	pod.Labels[kusion.PodInstanceIDLabelKey] = u.idText()
	if s.namesBySequence() {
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
	pod.Labels[stage] = strconv.FormatInt(s.now.UnixNano(), 10)
	message := fmt.Sprintf("%s %d, from revision %s", role, u.id, u.data[keyRevision])
	if u.origin != nil {
		origin := u.origin.podName()
		pod.Labels[kusion.PodReplacePairOriginName] = origin
		message += ", to replace " + origin
	}
	return kube.PodKind.Create(pod).Because(ReasonScaleOut, "%s", message)
}
