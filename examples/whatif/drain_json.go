package main

import (
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
)

// drainDocument is the output of -o json for a question about a drain.
type drainDocument struct {
	Drain struct {
		// Drainable is set if no node is left out.
		Drainable  bool         `json:"drainable"`
		LowerBound int          `json:"lowerBound"`
		Least      bool         `json:"least"`
		Bottleneck refRow       `json:"bottleneck,omitzero"`
		Waves      []waveRow    `json:"waves"`
		Nodes      []nodeRow    `json:"nodes"`
		Audit      []findingRow `json:"audit"`
	} `json:"drain"`
}

type refRow struct {
	Kind      string `json:"kind"`
	Namespace string `json:"namespace,omitempty"`
	Name      string `json:"name"`
}

type waveRow struct {
	Nodes    []string     `json:"nodes"`
	Limit    refRow       `json:"limit,omitzero"`
	Used     int          `json:"used,omitempty"`
	Capacity int          `json:"capacity,omitempty"`
	Landings []landingRow `json:"landings"`
}

type landingRow struct {
	Namespace string         `json:"namespace"`
	Name      string         `json:"name"`
	From      string         `json:"from"`
	To        string         `json:"to,omitempty"`
	Refusals  map[string]int `json:"refusals,omitempty"`
	Unjudged  []string       `json:"unjudged,omitempty"`
}

type nodeRow struct {
	Name        string       `json:"name"`
	Pods        int          `json:"pods"`
	LeftOut     plan.Reason  `json:"leftOut,omitempty"`
	Message     string       `json:"message,omitempty"`
	Rounds      int          `json:"rounds,omitempty"`
	RoundsLimit refRow       `json:"roundsLimit,omitzero"`
	Findings    []findingRow `json:"findings"`
}

type findingRow struct {
	refRow
	On        refRow      `json:"on,omitzero"`
	Reason    plan.Reason `json:"reason"`
	Permanent bool        `json:"permanent"`
	Message   string      `json:"message"`
	Fix       string      `json:"fix,omitempty"`
}

func newRefRow(ref plan.Ref) refRow { return refRow{ref.GVK.Kind, ref.Namespace, ref.Name} }

func findingRows(findings []nodeops.Finding) []findingRow {
	rows := make([]findingRow, len(findings))
	for i, f := range findings {
		rows[i] = findingRow{newRefRow(f.Ref), newRefRow(f.On), f.Reason, f.Permanent, f.Message, f.Fix}
	}
	return rows
}

func (a *drainAnswer) document() (doc drainDocument) {
	d := &doc.Drain
	d.Drainable, d.LowerBound, d.Least, d.Bottleneck = true, a.LowerBound, a.Least, newRefRow(a.Bottleneck)
	d.Waves, d.Audit = []waveRow{}, findingRows(a.audit)
	for i, wave := range a.Waves {
		row := waveRow{wave.Nodes, newRefRow(wave.Limit), wave.Used, wave.Capacity, []landingRow{}}
		for _, l := range a.rooms[i].Landings {
			row.Landings = append(row.Landings, landingRow{l.Pod.Namespace, l.Pod.Name, l.Pod.Spec.NodeName, l.Node, l.Refusals, l.Unjudged})
		}
		d.Waves = append(d.Waves, row)
	}
	for _, n := range a.Nodes {
		d.Drainable = d.Drainable && n.LeftOut == ""
		d.Nodes = append(d.Nodes, nodeRow{n.Node, n.Pods, n.LeftOut, n.Message, n.Rounds, newRefRow(n.RoundsLimit), findingRows(n.Findings)})
	}
	return doc
}
