package main

import (
	"context"
	"encoding/json"
	"io"
	"slices"
	"time"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// document is the output of -o json.
type document struct {
	Objects  []plan.Object `json:"objects"`
	Steps    []stepRow     `json:"steps"`
	Waiting  []row         `json:"waiting"`
	Warnings []row         `json:"warnings,omitempty"`
}

type row struct {
	Engine    string      `json:"engine"`
	Cluster   string      `json:"cluster"`
	Kind      string      `json:"kind"`
	Namespace string      `json:"namespace"`
	Name      string      `json:"name"`
	Reason    plan.Reason `json:"reason"`
	Message   string      `json:"message"`
}

type stepRow struct {
	Time time.Time `json:"time"`
	Verb plan.Verb `json:"verb"`
	row
	Diff []fieldChange `json:"diff,omitempty"`
}

func newRow(engine string, ref plan.Ref, reason plan.Reason, message string) row {
	return row{engine, ref.Cluster, ref.GVK.Kind, ref.Namespace, ref.Name, reason, message}
}

func writeJSON(_ context.Context, w io.Writer, result *outcome) error {
	doc := document{Objects: append([]plan.Object{}, result.cluster.Objects("")...), Steps: []stepRow{}, Waiting: []row{}}
	if result.options.cluster.asked {
		// The user did not hand these in, and may not know that they were read.
		doc.Objects = slices.DeleteFunc(doc.Objects, func(obj plan.Object) bool { return refOf("", obj).GVK == kube.SecretKind.GVK })
	}
	for _, record := range result.steps() {
		step := record.Step
		r := stepRow{Time: record.Time, Verb: step.Verb, row: newRow(record.Planner, step.Ref, step.Reason, step.Message)}
		if result.options.diff {
			var err error
			r.Diff, err = changedFields(step)
			if err != nil {
				return err
			}
		}
		doc.Steps = append(doc.Steps, r)
	}
	for _, wait := range result.last().Waiting {
		doc.Waiting = append(doc.Waiting, newRow(wait.Planner, wait.Ref, wait.Reason, wait.Message))
	}
	for _, warning := range result.engineWarnings() {
		doc.Warnings = append(doc.Warnings, newRow(warning.Planner, warning.Ref, warning.Reason, warning.Message))
	}
	return encodeJSON(w, doc)
}

func encodeJSON[T document | drainDocument](w io.Writer, doc T) error {
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(doc)
}
