package main

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// startUp is how long a member is silent after its pod has turned Ready.
const startUp = 3 * time.Second

var errSilent = errors.New("no answer")

// fakeEtcd plays etcd in the pods of a plantest cluster. It starts members from their
// files and claims by etcd's rules, and notes each harm that is done to it. Unlike etcd,
// it does not refuse a change that costs the quorum.
type fakeEtcd struct {
	cluster *plantest.Cluster
	// members is the agreed list, by name.
	members   map[string]member
	processes map[string]*process
	// folders holds the ID of the member whose data is in each folder of each claim.
	folders map[folder]uint64
	claims  map[types.UID]string
	leader  string
	term    uint64
	lastID  uint64
	// cutOff keeps the operator from reaching any member.
	cutOff bool
	harm   error
}

type folder struct {
	claim types.UID
	path  string
}

// process is one run of a container.
type process struct {
	container, image string
	// id is 0 while it cannot start, or after it was removed.
	id                uint64
	upAt              time.Time
	terminating, hung bool
}

func newFakeEtcd(c *plantest.Cluster) *fakeEtcd {
	return &fakeEtcd{cluster: c, members: map[string]member{}, processes: map[string]*process{}, folders: map[folder]uint64{}, claims: map[types.UID]string{}}
}

func (f *fakeEtcd) harmed(format string, args ...any) {
	f.harm = errors.Join(f.harm, fmt.Errorf(format, args...))
}

// answers is also true of a member whose pod is terminating.
func (f *fakeEtcd) answers(name string) bool {
	p := f.processes[name]
	return p != nil && p.id != 0 && !p.hung && !f.cluster.Now().Before(p.upAt)
}

func (f *fakeEtcd) up(name string) bool { return f.answers(name) && !f.processes[name].terminating }

func (f *fakeEtcd) voters() (names []string) {
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		if !f.members[name].Learner {
			names = append(names, name)
		}
	}
	return names
}

func (f *fakeEtcd) quorum() bool {
	up := 0
	for _, name := range f.voters() {
		if f.up(name) {
			up++
		}
	}
	return 2*up > len(f.voters())
}

// follow brings the processes in line with the pods, and returns the members that this took down.
func (f *fakeEtcd) follow() (stopped []string) {
	wasUp := slices.DeleteFunc(f.voters(), func(name string) bool { return !f.up(name) })
	before := f.processes
	f.processes = map[string]*process{}
	for _, pod := range shared(f.cluster, kube.PodKind) {
		if statuses := pod.Status.ContainerStatuses; len(statuses) > 0 && statuses[0].State.Running != nil {
			p := before[pod.Name]
			if p == nil || p.container != statuses[0].ContainerID {
				p = &process{container: statuses[0].ContainerID, image: pod.Spec.Containers[0].Image}
			}
			if p.terminating = pod.DeletionTimestamp != nil; p.id == 0 && !p.terminating {
				p.id, p.upAt = f.start(pod), f.cluster.Now().Add(startUp)
			}
			f.processes[pod.Name] = p
		}
	}
	return slices.DeleteFunc(wasUp, f.up)
}

// elect picks the highest member, which is the one that the operator would rather take first.
func (f *fakeEtcd) elect() {
	if !f.quorum() {
		f.leader = ""
	} else if !f.up(f.leader) {
		up := slices.DeleteFunc(f.voters(), func(name string) bool { return !f.up(name) })
		f.leader = up[len(up)-1]
		f.term++
	}
}

// start returns the ID under which the pod's etcd comes up, or 0 if it exits.
func (f *fakeEtcd) start(pod *corev1.Pod) uint64 {
	config := plantest.Get(f.cluster, kube.ConfigMapKind, namespace, name+"-etcd-members")
	claim := plantest.Get(f.cluster, kube.PersistentVolumeClaimKind, namespace, "data-"+pod.Name)
	if config == nil || claim == nil || config.Data[pod.Name] == "" {
		return 0
	}
	file := map[string]string{}
	for line := range strings.Lines(config.Data[pod.Name]) {
		key, value, _ := strings.Cut(strings.TrimSpace(line), ": ")
		file[key] = value
	}
	data, me := folder{claim.UID, file["data-dir"]}, f.members[pod.Name]
	var peers []string
	for _, name := range slices.Sorted(maps.Keys(f.members)) {
		peers = append(peers, name+"="+f.members[name].PeerURLs[0])
	}
	switch id, found := f.folders[data]; {
	case found && id == me.ID:
		return id
	case found:
		return 0 // The data is that of a member that was removed.
	case file["initial-cluster-state"] == "new":
		if len(f.members) > 0 {
			f.harmed("%s founds a second, empty cluster", pod.Name)
		}
		me = f.add(file["initial-advertise-peer-urls"], false)
	case me.ID == 0 || file["initial-cluster"] != strings.Join(peers, ","):
		return 0
	case slices.Contains(slices.Collect(maps.Values(f.folders)), me.ID):
		f.harmed("%s starts without its data", pod.Name)
	}
	f.folders[data] = me.ID
	return me.ID
}

func (f *fakeEtcd) add(url string, learner bool) member {
	f.lastID++
	name, _, _ := strings.Cut(strings.TrimPrefix(url, "http://"), ".")
	f.members[name] = member{ID: f.lastID, PeerURLs: []string{url}, Learner: learner}
	return f.members[name]
}

// check is made after every write. All that stops a member here is the operator's doing.
func (f *fakeEtcd) check(plantest.Record) error {
	if stopped := f.follow(); slices.Contains(stopped, f.leader) {
		f.harmed("%s is stopped as the leader", f.leader)
	} else if len(stopped) > 0 && !f.quorum() {
		f.harmed("stopping %v costs the quorum of %v", stopped, f.voters())
	}
	f.elect()

	present := sets.New[types.UID]()
	for _, claim := range shared(f.cluster, kube.PersistentVolumeClaimKind) {
		if claim.DeletionTimestamp == nil {
			f.claims[claim.UID] = claim.Name
			present.Insert(claim.UID)
		}
	}
	for uid, claim := range f.claims {
		if !present.Has(uid) {
			f.harmed("claim %s is lost", claim)
		}
	}
	return f.harm
}

// suffer takes in a failure that is not the operator's doing.
func (f *fakeEtcd) suffer() {
	f.follow()
	f.elect()
}

func (f *fakeEtcd) report(pod string) (r report, err error) {
	f.elect()
	if f.cutOff || !f.answers(pod) {
		return r, errSilent
	}
	r.Header.ID, r.Leader, r.Term = f.processes[pod].id, f.members[f.leader].ID, f.term
	r.Version = f.processes[pod].image
	if pod == f.leader {
		r.Members = slices.Collect(maps.Values(f.members))
	}
	return r, nil
}

// change makes a change of the members through one of them.
func (f *fakeEtcd) change(pod string, do func() error) error {
	f.elect()
	if f.cutOff || !f.answers(pod) || f.leader == "" {
		return errSilent
	}
	err := do()
	if !f.quorum() {
		f.harmed("a change of the members costs the quorum of %v", f.voters())
	}
	return err
}

func (f *fakeEtcd) nameOf(id uint64) string {
	for name, m := range f.members {
		if m.ID == id {
			return name
		}
	}
	return ""
}

func (f *fakeEtcd) addLearner(m member) error {
	for other := range maps.Values(f.members) {
		if other.Learner || other.PeerURLs[0] == m.PeerURLs[0] {
			return errors.New("too many learners, or the peer URL exists")
		}
	}
	f.add(m.PeerURLs[0], m.Learner)
	return nil
}

func (f *fakeEtcd) promote(m member) error {
	name := f.nameOf(m.ID)
	if !f.members[name].Learner || !f.answers(name) {
		return errors.New("can only promote a learner that is in sync")
	}
	f.members[name] = member{ID: m.ID, PeerURLs: f.members[name].PeerURLs}
	return nil
}

func (f *fakeEtcd) remove(m member) error {
	name := f.nameOf(m.ID)
	if name == "" {
		return errors.New("member not found")
	}
	if name == f.leader {
		f.harmed("%s is removed as the leader", name)
	}
	delete(f.members, name)
	if p := f.processes[name]; p != nil {
		p.id = 0
	}
	return nil
}

func (f *fakeEtcd) handOver(from string, to transfer) error {
	name := f.nameOf(to.To)
	if from != f.leader || !f.up(name) || f.members[name].Learner {
		return errors.New("not the leader, or a bad transferee")
	}
	f.leader = name
	f.term++
	return nil
}

// shared lists objects without copying them.
func shared[T plan.Object](c *plantest.Cluster, kind plan.Kind[T]) []T {
	list, err := kind.List(context.Background(), c, plan.Query{})
	if err != nil {
		panic(err)
	}
	return list
}
