package workflow

import (
	"crypto/sha256"
	"fmt"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/json"
)

// load hands each step its stored entry.
func (r *run) load() error {
	if r.Status != nil && r.Status.Revision == r.Revision {
		r.Status.DeepCopyInto(&r.status)
	}
	r.status.Revision, r.status.Mode = r.Revision, r.top.mode
	if r.status.StartTime.IsZero() {
		r.status.StartTime = r.timestamp()
	}
	stored := make(map[string]*Entry, len(r.status.Steps))
	for i := range r.status.Steps {
		step := &r.status.Steps[i]
		stored[step.Name] = &step.Entry
		if group := step.SubSteps; group != nil {
			for j := range group.Steps {
				stored[group.Steps[j].Name] = &group.Steps[j]
			}
		}
	}
	for _, n := range r.nodes {
		if entry := stored[n.Name]; entry != nil {
			n.entry = *entry
		}
		n.entry.Name, n.entry.Type = n.Name, n.Type
	}
	return r.loadVariables()
}

func (r *run) loadVariables() error {
	if stored := r.status.Variables; stored != nil && len(stored.Raw) > 0 {
		if err := json.Unmarshal(stored.Raw, &r.variables); err != nil {
			return fmt.Errorf("the workflow's variables must be a JSON object; remove its status to start again: %w", err)
		}
	}
	if r.variables == nil {
		r.variables = map[string]any{}
	}
	return nil
}

// store gathers the entries and variables into the status.
func (r *run) store(state State) error {
	r.status.Steps = nil
	for _, n := range r.top.nodes {
		if n.entry.Phase != "" {
			r.status.Steps = append(r.status.Steps, StepStatus{Entry: n.entry, SubSteps: n.groupStatus()})
		}
	}
	if state != StateSuspended {
		r.status.Finished = state != StateExecuting
	}
	if !r.status.Finished {
		r.status.EndTime = nil
	} else if r.status.EndTime.IsZero() {
		r.status.EndTime = r.timestamp()
	}
	if !r.variablesChanged {
		return nil
	}
	data, err := json.Marshal(r.variables)
	if err != nil {
		return fmt.Errorf("encode the workflow's variables: %w", err)
	}
	r.status.Variables = &runtime.RawExtension{Raw: data}
	return nil
}

func (n *node) groupStatus() *GroupStatus {
	if n.children == nil || !n.entry.started() {
		return nil
	}
	group := &GroupStatus{Mode: n.children.mode}
	for _, child := range n.children.nodes {
		if child.entry.Phase != "" {
			group.Steps = append(group.Steps, child.entry)
		}
		if child.entry.Finished() {
			group.StepIndex++
		}
	}
	return group
}

// timestamp is the time as a status can hold it.
func (r *run) timestamp() *metav1.Time {
	return &metav1.Time{Time: r.Now.Truncate(time.Second)}
}

// stepID is stored in clusters, and must never change.
func stepID(revision, name string) string {
	const alphabet = "abcdefghijklmnopqrstuvwxyz0123456789"
	sum := sha256.Sum256([]byte(revision + "\x00" + name))
	var id [10]byte
	for i := range id {
		id[i] = alphabet[int(sum[i])%len(alphabet)]
	}
	return string(id[:])
}
