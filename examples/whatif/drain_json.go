package main

import (
	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
)

// drainDocument is the output of -o json for a question about a drain.
type drainDocument struct {
	Drain struct {
		// Drainable and Evacuable are set if InWaves and AtOnce answer Yes.
		Drainable  bool         `json:"drainable"`
		Evacuable  bool         `json:"evacuable"`
		InWaves    verdictRow   `json:"inWaves"`
		AtOnce     verdictRow   `json:"atOnce"`
		LowerBound int          `json:"lowerBound"`
		Least      bool         `json:"least"`
		Bottleneck refRow       `json:"bottleneck,omitzero"`
		Waves      []waveRow    `json:"waves"`
		Nodes      []nodeRow    `json:"nodes"`
		Audit      []findingRow `json:"audit"`
	} `json:"drain"`
}

type verdictRow struct {
	Answer    nodeops.Verdict `json:"answer"`
	Obstacles []findingRow    `json:"obstacles"`
	Unknowns  []findingRow    `json:"unknowns"`
	Warnings  []findingRow    `json:"warnings"`
	MoreNodes []moreNodesRow  `json:"moreNodes"`
}

type moreNodesRow struct {
	Count int    `json:"count"`
	Like  string `json:"like"`
	Pool  string `json:"pool,omitempty"`
	Zone  string `json:"zone,omitempty"`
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
	On         refRow      `json:"on,omitzero"`
	Reason     plan.Reason `json:"reason"`
	Node       string      `json:"node,omitempty"`
	Constraint string      `json:"constraint,omitempty"`
	Permanent  bool        `json:"permanent"`
	Message    string      `json:"message"`
	Fix        string      `json:"fix,omitempty"`
}

func newRefRow(ref plan.Ref) refRow { return refRow{ref.GVK.Kind, ref.Namespace, ref.Name} }

func findingRows(findings []nodeops.Finding) []findingRow {
	rows := make([]findingRow, len(findings))
	for i, f := range findings {
		rows[i] = findingRow{newRefRow(f.Ref), newRefRow(f.On), f.Reason, f.Node, f.Constraint, f.Permanent, f.Message, f.Fix}
	}
	return rows
}

func newVerdictRow(v nodeops.Assessment) verdictRow {
	row := verdictRow{v.Answer, findingRows(v.Obstacles), findingRows(v.Unknowns), findingRows(v.Warnings), []moreNodesRow{}}
	for _, more := range v.MoreNodes {
		row.MoreNodes = append(row.MoreNodes, moreNodesRow{more.Count, more.Like, more.Pool, more.Zone})
	}
	return row
}

func (a *drainAnswer) document() (doc drainDocument) {
	d := &doc.Drain
	d.Drainable, d.Evacuable, d.InWaves, d.AtOnce = a.Drainable(), a.Evacuable(), newVerdictRow(a.InWaves), newVerdictRow(a.AtOnce)
	d.LowerBound, d.Least, d.Bottleneck = a.LowerBound, a.Least, newRefRow(a.Bottleneck)
	d.Waves, d.Audit = []waveRow{}, findingRows(a.audit)
	for i, wave := range a.Waves {
		row := waveRow{wave.Nodes, newRefRow(wave.Limit), wave.Used, wave.Capacity, []landingRow{}}
		for _, l := range a.Rooms[i].Landings {
			row.Landings = append(row.Landings, landingRow{l.Pod.Namespace, l.Pod.Name, l.From, l.Node, l.Refusals, l.Unjudged})
		}
		d.Waves = append(d.Waves, row)
	}
	for _, n := range a.Nodes {
		d.Nodes = append(d.Nodes, nodeRow{n.Node, n.Pods, n.LeftOut, n.Message, n.Rounds, newRefRow(n.RoundsLimit), findingRows(n.Findings)})
	}
	return doc
}
