package lifecycle

import (
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	// admitted are the marks of an ID that is past its PreCheck.
	admitted = preChecked | preparing | operate | operated | postCheck | postChecked | completing
	// returning are the marks that follow the end of an operation.
	returning = operated | doneType | postCheck | postChecked | completing

	permissionPrefix = v1alpha1.PodOperationPermissionLabelPrefix + "/"
)

// machine moves the operations of one pod as far as the pod's observed state allows.
type machine struct {
	// before is what the labels say, and tracks what they should. An ID that is
	// swept stays in tracks with no marks, so that the two line up.
	before, tracks []track
	verdict        Verdict
	// judged is the mark of the checkpoint that the verdict is about.
	judged marks
	// drained and restored say that traffic is seen to be off, and back on.
	drained, restored bool
}

func newMachine(pod *corev1.Pod, verdict Verdict, registered bool, now time.Time) machine {
	before := readTracks(nil, pod.Labels)
	ungated, gate := !gated(&pod.Spec), pods.Status(pod, v1alpha1.ReadinessGatePodServiceReady)
	return machine{
		before: before, tracks: slices.Clone(before), verdict: verdict, judged: checkpointOf(before),
		drained:  drainedAt(pod, now),
		restored: registered && (ungated || gate == corev1.ConditionTrue || staysOffline(pod)),
	}
}

// run applies the transitions until none is left.
func (m *machine) run() {
	for m.step() {
	}
}

// step applies the first transition that is due.
func (m *machine) step() bool {
	for i := range m.tracks {
		if m.set(i, m.tidy(m.tracks[i])) || m.set(i, m.takeOut(i)) {
			return true
		}
	}
	// Operations come back together, so that none ends another's drain.
	finished := !anyHas(m.tracks, operating)
	for i := range m.tracks {
		if m.set(i, m.bringBack(i, finished)) {
			return true
		}
	}
	if m.restored && !slices.ContainsFunc(m.tracks, func(t track) bool { return t.marks != 0 && !t.has(completing) }) {
		for i := range m.tracks {
			m.tracks[i].marks = 0
		}
	}
	return false
}

func (m *machine) set(i int, to marks) (changed bool) {
	t := &m.tracks[i]
	changed = t.marks != to
	t.marks = to
	if !t.has(typed | doneType) {
		t.kind = ""
	}
	return changed
}

// tidy sweeps an ID that is undone or abandoned, and resets one that is begun again.
func (*machine) tidy(t track) marks {
	switch {
	case t.has(undo) || !t.has(operating|operate|operated):
		return 0
	case t.has(operating) && t.has(operated):
		return t.marks &^ returning
	}
	return t.marks
}

// takeOut leads an ID from its beginning to operate.
func (m *machine) takeOut(i int) marks {
	switch t := m.tracks[i]; {
	case t.has(operating) && t.hasType() && !t.has(preCheck|preChecked|operate):
		return t.marks | preCheck
	case t.has(preCheck) && m.passes(i, preCheck):
		return t.marks&^preCheck | preChecked
	case t.has(preChecked) && !t.has(preparing|operate):
		return t.marks | preparing
	case t.has(preparing) && (m.drained || t.has(keepsTraffic)):
		return t.marks&^preparing | operate
	default:
		return t.marks
	}
}

// bringBack leads an ID from operate to completing.
func (m *machine) bringBack(i int, finished bool) marks {
	switch t := m.tracks[i]; {
	case finished && t.has(operate):
		return t.marks&^(operate|preChecked|typed) | operated | doneType
	case finished && t.has(operated) && !t.has(postCheck|postChecked):
		return t.marks | postCheck
	case finished && t.has(postCheck) && m.passes(i, postCheck):
		return t.marks&^postCheck | postChecked
	case t.has(postChecked):
		return t.marks | completing
	default:
		return t.marks
	}
}

// passes reports whether the verdict lets an ID through a checkpoint. Rules cannot
// have judged a label that is only now being added.
func (m *machine) passes(i int, checkpoint marks) bool {
	return m.verdict == NoRules || m.verdict == Passed && m.judged == checkpoint && m.before[i].has(checkpoint)
}

// out reports whether the pod must be out of traffic.
func (m *machine) out() bool { return slices.ContainsFunc(m.tracks, track.takesOut) }

func (t track) takesOut() bool {
	return !t.has(keepsTraffic) && (t.has(preChecked|operate) || t.has(operated) && !t.has(postChecked))
}

// write brings the labels in line with the tracks.
func (m *machine) write(d *draft) {
	for i, t := range m.tracks {
		for mark := operating; mark <= completing; mark <<= 1 {
			switch {
			case t.has(mark) == m.before[i].has(mark):
			case !t.has(mark):
				d.remove(mark.key(t.id))
			case mark == doneType:
				d.add(mark.key(t.id), t.kind)
			default:
				d.mark(mark.key(t.id))
			}
		}
		if t.has(preChecked) && !m.before[i].has(preChecked) && t.kind != "" {
			d.mark(permissionPrefix + t.kind)
		}
	}
	for key := range d.read.Labels {
		kind, ok := strings.CutPrefix(key, permissionPrefix)
		if ok && !slices.ContainsFunc(m.tracks, func(t track) bool { return t.has(preChecked) && t.kind == kind }) {
			d.remove(key)
		}
	}
	if !anyHas(m.tracks, allMarks) {
		d.remove(v1alpha1.PodPreparingDeleteLabel)
	}
}

// draft is a pod that is copied when it is first changed.
type draft struct {
	read, pod *corev1.Pod
	now       time.Time
}

func newDraft(pod *corev1.Pod, now time.Time) *draft { return &draft{read: pod, pod: pod, now: now} }

func (d *draft) edit() *corev1.Pod {
	if d.pod == d.read {
		d.pod = d.read.DeepCopy()
	}
	return d.pod
}

// add sets a label that is not there. A controlled pod always has a label map.
func (d *draft) add(key, value string) {
	if !hasKey(d.pod.Labels, key) {
		d.edit().Labels[key] = value
	}
}

// mark adds a label that holds the time.
func (d *draft) mark(key string) { d.add(key, stamp(d.now)) }

func (d *draft) remove(key string) {
	if hasKey(d.pod.Labels, key) {
		delete(d.edit().Labels, key)
	}
}
