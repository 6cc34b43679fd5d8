package collaset

import (
	"cmp"
	"maps"
	"slices"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/base"
	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/rollout"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// The keys of an ID's entry in the ResourceContext. They are stored in clusters.
const (
	keyOwner       = decorate.KeyOwner
	keyRevision    = decorate.KeyRevision
	keyDecorations = decorate.KeyDecorations
	keyPodName     = "PodName"
	keyJustCreated = "PodJustCreate"
	keyRecreating  = "PodRecreateUpdate"
	keyScaleIn     = decorate.KeyScaleIn
	keyNewID       = "ReplaceNewPodID"
	keyOriginID    = decorate.KeyOriginID
	// keyUnseen is set from the creation of a pod's successor until that is seen to be as it was sent.
	keyUnseen = "PodUnseen"
	// keyRefusedUpdate holds the hash of an update that the API server refused, and keyRefusal the message.
	keyRefusedUpdate = "RefusedUpdate"
	keyRefusal       = "RefusalMessage"
)

// unit is one instance ID of the set, with what is known of its pods.
type unit struct {
	id int
	// data is the ID's entry. It is shared with the stored context until edited is set.
	data          map[string]string
	edited, isNew bool
	spellings     podrecord.Spellings

	// pod is the live pod, with this plan's patches applied. It may be nil.
	pod *corev1.Pod
	// lastState is for state to keep.
	lastState podState
	// dying holds the ID's terminating and finished pods.
	dying []*corev1.Pod
	// unsettled is set if the view of the ID's pods is behind, or this plan takes its
	// pod away. The ID then neither gets a pod nor is released.
	unsettled bool
	// confirmed is set once a fresh read has been made for unsettled.
	confirmed bool
	// rewritten is set if the pod has never matched the selector.
	rewritten bool
	// misstamped is set if the pod lacks the ID or version that it was created with. It is not updated.
	misstamped bool
	// acted is set if this plan gives the pod a new version, or deletes it for one.
	acted bool
	// leaving is set for a pod on its way out of the set, which no scale-in counts.
	leaving bool

	// origin is set on the new half of a replace pair, and replacement on the old.
	origin, replacement *unit

	instance decorate.Instance
	// want is the decorations that it should have with the revision that it runs.
	want decorate.Want
}

// version is what a pod is made from.
type version struct {
	revision string
	// decorations is the text of the decoration revisions, or "" for none.
	decorations string
}

func revisionOf(pod *corev1.Pod) string { return pod.Labels[appsv1.ControllerRevisionHashLabelKey] }

func (u *unit) versionOf(pod *corev1.Pod) version {
	return version{revisionOf(pod), u.spellings.Canonical(pod.Annotations[kusion.AnnotationPodDecorationRevision])}
}

// recorded returns what the ID's next pod is made from.
func (u *unit) recorded() version {
	return version{u.data[keyRevision], u.spellings.Canonical(u.data[keyDecorations])}
}

func (u *unit) record(v version) {
	if u.recorded() != v {
		u.put(keyRevision, v.revision)
		u.put(keyDecorations, v.decorations)
	}
}

// running returns the version of the live pod, or else the recorded one.
func (u *unit) running() version {
	if u.pod == nil {
		return u.recorded()
	}
	state := u.state()
	return version{state.revision, u.spellings.Canonical(state.decorations)}
}

// made is like running, but does not go by a pod that admission has changed.
func (u *unit) made() version {
	if u.misstamped {
		return u.recorded()
	}
	return u.running()
}

// put sets a key of the entry, or removes it if the value is empty.
func (u *unit) put(key, value string) {
	if u.data[key] == value {
		return
	}
	if !u.edited {
		u.data, u.edited = maps.Clone(u.data), true
	}
	u.data[key] = value
	if value == "" {
		delete(u.data, key)
	}
}

func (u *unit) marked(key string) bool { return u.data[key] == "true" }

// awaitsPod reports whether the ID's latest pod has yet to be seen matching the selector.
func (u *unit) awaitsPod() bool { return u.awaitsNewPod() || u.marked(keyRecreating) }

// awaitsNewPod reports whether a pod of the recorded name was made from the entry as it stands.
func (u *unit) awaitsNewPod() bool { return u.marked(keyJustCreated) || u.marked(keyUnseen) }

func (u *unit) mark(key string, on bool) {
	if on {
		u.put(key, "true")
	} else {
		u.put(key, "")
	}
}

// podName returns the name of the ID's latest pod. An entry of another controller's
// has none if its pod was already going when it was first read.
func (u *unit) podName() string {
	if u.data[keyPodName] == "" && len(u.dying) > 0 {
		return u.dying[0].Name
	}
	return u.data[keyPodName]
}

func (u *unit) idText() string { return strconv.Itoa(u.id) }

// lane keeps the steps of one ID in order, and apart from those of others.
func (u *unit) lane() string { return "id/" + u.idText() }

// parseID reads an instance ID as the planner writes them.
func parseID(text string) (id int, ok bool) {
	id, err := strconv.Atoi(text)
	return id, err == nil && id >= 0 && strconv.Itoa(id) == text
}

// sees reports whether the view holds this pod as one that is not live.
func (u *unit) sees(pod *corev1.Pod) bool {
	return slices.ContainsFunc(u.dying, func(dying *corev1.Pod) bool { return dying.UID == pod.UID })
}

func hasLabel(pod *corev1.Pod, keys ...string) bool {
	return pod != nil && slices.ContainsFunc(keys, labels.Set(pod.Labels).Has)
}

// withLabel returns the pod itself if it has the label, and otherwise a copy that has.
func withLabel(pod *corev1.Pod, key, value string) *corev1.Pod {
	if have, ok := pod.Labels[key]; !ok || have != value {
		pod = pod.DeepCopy()
		metav1.SetMetaDataLabel(&pod.ObjectMeta, key, value)
	}
	return pod
}

// withoutLabels returns the pod itself if it has none of the labels, and otherwise a copy without.
func withoutLabels(pod *corev1.Pod, keys ...string) *corev1.Pod {
	if hasLabel(pod, keys...) {
		pod = pod.DeepCopy()
		for _, key := range keys {
			delete(pod.Labels, key)
		}
	}
	return pod
}

// ordered returns the units with those first for which the first differing trait holds.
// Ties go by the health of the pods, and then to the higher ID.
func ordered(units []*unit, traits func(*unit) []bool) []*unit {
	type standing struct {
		*unit
		traits []bool
		health rollout.Member
	}
	standings := make([]*standing, len(units))
	for i, u := range units {
		standings[i] = &standing{unit: u, traits: traits(u)}
		if u.pod != nil {
			standings[i].health = rollout.MemberOf(u.pod)
		}
	}
	slices.SortFunc(standings, func(a, b *standing) int {
		return cmp.Or(slices.CompareFunc(a.traits, b.traits, base.TrueFirst), rollout.CompareHealth(a.health, b.health), cmp.Compare(b.id, a.id))
	})
	sorted := make([]*unit, len(units))
	for i, s := range standings {
		sorted[i] = s.unit
	}
	return sorted
}
