package application

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	utiljson "k8s.io/apimachinery/pkg/util/json"

	"github.com/kubeplan/kubeplan/plan"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow/render"
)

const (
	// keyJournals holds, in the [secretStore], the journal of each unfinished step by its ID.
	// They are there because answers and objects that were read may be secret.
	keyJournals = "steps"
	// maxJournals leaves half of that Secret to the manifests of Secrets.
	maxJournals = 512 << 10
	// maxAnswer is the longest body that is kept, in bytes.
	maxAnswer = 128 << 10
)

// journal is what a step with a template remembers from one pass to the next.
type journal struct {
	// Interrupted is set from a write, call or suspension until the next wait that is not
	// met. The template goes on from it, so that a write cannot undo the condition under
	// which it was made before the operations after it have run.
	Interrupted *progress `json:"interrupted,omitempty"`
	// Notes and Answers are by the path of their operation.
	Notes   map[string]note   `json:"notes,omitempty"`
	Answers map[string]answer `json:"answers,omitempty"`
}

// progress is what a template's operations have given so far.
type progress struct {
	Results   []render.OperationResult `json:"results,omitempty"`
	Message   string                   `json:"message,omitempty"`
	Variables map[string]any           `json:"variables,omitempty"`
}

func (p progress) clone() progress {
	p.Results, p.Variables = slices.Clone(p.Results), maps.Clone(p.Variables)
	return p
}

// note is how far one operation has come. Its times are seconds of [workflow.StepInput.Elapsed].
type note struct {
	// Done says that it has written, or has been passed, and does neither again.
	Done bool `json:"done,omitempty"`
	// Objects are those that it wrote.
	Objects []oam.ClusterObjectReference `json:"objects,omitempty"`
	// Since is when a suspension began, or when a metric came to be as Holds says.
	Since *int64 `json:"since,omitempty"`
	// Shown says that the Application's status has shown the suspension.
	Shown bool `json:"shown,omitempty"`
	// Holds, Value and Asked are those of a metric's last sample.
	Holds bool   `json:"holds,omitempty"`
	Value string `json:"value,omitempty"`
	Asked int64  `json:"asked,omitempty"`
}

type answer struct {
	StatusCode int                 `json:"statusCode"`
	Header     map[string][]string `json:"header,omitempty"`
	Body       []byte              `json:"body,omitempty"`
	// TooLarge stands for a body that is not kept.
	TooLarge bool `json:"tooLarge,omitempty"`
}

// journals is empty if the record cannot be read. The steps then start over.
func (s *secretStore) journals() map[string]journal {
	var all map[string]journal
	if utiljson.Unmarshal(s.data[keyJournals], &all) != nil || all == nil {
		return map[string]journal{}
	}
	return all
}

// setJournals reports whether they fit, and otherwise changes nothing.
func (s *secretStore) setJournals(all map[string]journal) (fit bool) {
	maps.DeleteFunc(all, func(_ string, j journal) bool { return j.Interrupted == nil && len(j.Notes)+len(j.Answers) == 0 })
	data, _ := json.Marshal(all) // They hold JSON trees.
	switch {
	case len(all) == 0:
		delete(s.data, keyJournals)
	case len(data) > maxJournals:
		return false
	default:
		s.data[keyJournals] = data
	}
	return true
}

// pruneJournals drops those of all steps but the ones that the stored status shows as under way.
// So a journal outlasts a status that is lost, and does not outlast its run.
func pruneJournals(v *view, h history, secrets *secretStore) error {
	if !slices.ContainsFunc(h.revisions, func(r *oam.ApplicationRevision) bool { return len(r.Spec.WorkflowStepDefinitions) > 0 }) {
		return nil
	}
	if err := secrets.read(v); err != nil {
		return err
	}
	all, kept := secrets.journals(), map[string]journal{}
	if status := engineStatus(v.app.Status.Workflow, ""); status != nil {
		for _, entry := range entries(status) {
			if entry.FirstExecuteTime != nil && !entry.Finished() {
				kept[entry.ID] = all[entry.ID]
			}
		}
	}
	secrets.setJournals(kept)
	return nil
}

// callPrefix starts the ID of a template's call. The step's ID and the operation's path follow.
const callPrefix = "step/"

func callID(stepID string, at render.OperationPath) string {
	return callPrefix + stepID + "/" + at.String()
}

// recordAnswers returns the write that keeps the answers to the calls of the plan before.
// It is a plan by itself, which needs no current view: nothing else may come between an
// answer and its record, or the call would be made again.
func recordAnswers(v *view, previous []plan.Result) ([]plan.Step, error) {
	var secrets secretStore
	for _, result := range previous {
		if result.Outcome != plan.Done || result.Step.Call == nil || !strings.HasPrefix(result.Step.Call.ID, callPrefix) {
			continue
		}
		if err := secrets.read(v); err != nil {
			return nil, err
		}
		stepID, path, _ := strings.Cut(strings.TrimPrefix(result.Step.Call.ID, callPrefix), "/")
		keep := func(given answer) bool {
			all := secrets.journals()
			j := all[stepID]
			put(&j.Answers, path, given)
			all[stepID] = j
			return secrets.setJournals(all)
		}
		given := result.Answer
		if len(given.Body) > maxAnswer || !keep(answer{StatusCode: given.StatusCode, Header: given.Header, Body: given.Body}) {
			keep(answer{StatusCode: given.StatusCode, TooLarge: true})
		}
	}
	var changed plan.Plan
	changed.Add(secrets.steps(v.app)...)
	return changed.Steps, nil
}

func put[V any](m *map[string]V, key string, value V) {
	if *m == nil {
		*m = map[string]V{}
	}
	(*m)[key] = value
}
