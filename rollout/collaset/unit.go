package collaset

import (
	"maps"
	"strconv"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"

	"github.com/kubeplan/kubeplan/internal/bridge/decorate"
	"github.com/kubeplan/kubeplan/internal/planner/podrecord"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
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
	// keyUnseen is set from the creation of a lost pod's successor until it is seen to match the selector.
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
	// examined sums up the pod as it was last looked at.
	examined summary
	// dying holds the ID's terminating and finished pods.
	dying []*corev1.Pod
	// unsettled is set if the view of the ID's pods is behind, or this plan takes its
	// pod away. The ID then neither gets a pod nor is released.
	unsettled bool
	// confirmed is set once a fresh read has been made for unsettled.
	confirmed bool
	// rewritten is set if the pod has never matched the selector.
	rewritten bool
	// leaving is set for a pod on its way out of the set, which no scale-in counts.
	leaving bool

	// origin is set on the new half of a replace pair, and replacement on the old.
	origin, replacement *unit

	decorated
}

// version is what a pod is made from.
type version struct {
	revision string
	// decorations is the text of the decoration revisions, or "" for none.
	decorations string
}

func versionOf(pod *corev1.Pod) version { return readVersion(pod, nil) }

func readVersion(pod *corev1.Pod, spellings podrecord.Spellings) version {
	return version{pod.Labels[appsv1.ControllerRevisionHashLabelKey], spellings.Canonical(pod.Annotations[kusion.AnnotationPodDecorationRevision])}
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
	return u.summary().version
}

// put sets a key of the entry, or removes it if the value is empty.
func (u *unit) put(key, value string) {
	if u.data[key] == value {
		return
	}
	if !u.edited {
		u.data, u.edited = maps.Clone(u.data), true
	}
	if u.data[key] = value; value == "" {
		delete(u.data, key)
	}
}

func (u *unit) marked(key string) bool { return u.data[key] == "true" }

// awaitsPod reports whether the ID's latest pod has yet to be seen matching the selector.
func (u *unit) awaitsPod() bool {
	return u.marked(keyJustCreated) || u.marked(keyRecreating) || u.marked(keyUnseen)
}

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

// patchPod plans the change of a unit's live pod into after.
func (s *pass) patchPod(u *unit, after *corev1.Pod, reason plan.Reason, format string, args ...any) {
	if after != u.pod {
		s.work.Add(kube.PodKind.Patch(u.pod, after).InLane(u.lane()).Because(reason, format, args...))
		u.pod = after
	}
}

// vacant reports whether the ID has no live pod, confirming it past the cache.
func (s *pass) vacant(u *unit) bool {
	if u.pod != nil || u.unsettled {
		return false
	}
	if !u.confirmed && !u.isNew {
		u.confirmed = true
		// An entry of another controller's may have no name to look for.
		q := plan.Query{Fresh: true, Name: u.data[keyPodName]}
		if q.Name == "" {
			q.Labels = labels.SelectorFromSet(labels.Set{kusion.PodInstanceIDLabelKey: u.idText()})
		}
		q.Owner = s.set.UID
		for _, pod := range list(s, kube.PodKind, q) {
			u.unsettled = u.unsettled || s.controls(pod) && !u.sees(pod)
		}
	}
	return !u.unsettled
}

// sees reports whether the view holds this pod as one that is not live.
func (u *unit) sees(pod *corev1.Pod) bool {
	for _, dying := range u.dying {
		if dying.UID == pod.UID {
			return true
		}
	}
	return false
}

// gone reports whether the ID has no pod at all, confirming it past the cache.
func (s *pass) gone(u *unit) bool { return len(u.dying) == 0 && s.vacant(u) }

// current reports whether a pod is still as the view shows it.
func (s *pass) current(pod *corev1.Pod) bool {
	fresh := get(s, kube.PodKind, plan.Query{Name: pod.Name, Fresh: true})
	return fresh != nil && fresh.UID == pod.UID && fresh.ResourceVersion == pod.ResourceVersion
}

func hasLabel(pod *corev1.Pod, keys ...string) bool {
	if pod != nil {
		for _, key := range keys {
			if _, ok := pod.Labels[key]; ok {
				return true
			}
		}
	}
	return false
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
