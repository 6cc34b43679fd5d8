package main

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/kubeplan/kubeplan/nodeops"
	"github.com/kubeplan/kubeplan/plan"
)

const (
	// maxDrainEntries bounds each section of the text. The JSON has everything.
	maxDrainEntries = 20
	// maxWaveBar is the width of the largest wave's bar.
	maxWaveBar = 20
	// maxWaveNames is the most nodes that a wave lists in full.
	maxWaveNames = 8
)

func (p printer) drain(a *drainAnswer) {
	p.line("%s", a.verdict())
	if len(a.Nodes) > 1 {
		p.line("%s", a.verdictAtOnce())
	}
	waitsForNode := func(f nodeops.Finding) bool { return f.Reason == nodeops.ReasonWaitsForNode }
	p.section("Waves", a.waveEntries())
	p.section("In the way", findingEntries(a.InWaves.Obstacles, func(f nodeops.Finding) bool { return !waitsForNode(f) }))
	p.section("Pending until their node returns", findingEntries(a.InWaves.Obstacles, waitsForNode))
	p.section("Not known", findingEntries(a.InWaves.Unknowns, nil))
	p.section("In the way only if all are out at once", findingEntries(a.AtOnce.Obstacles, notAmong(a.InWaves.Obstacles)))
	p.section("Not known only if all are out at once", findingEntries(a.AtOnce.Unknowns, notAmong(a.InWaves.Unknowns)))
	p.section("Slow", a.slowEntries())
	p.section("Where the pods may land", a.landingEntries())
	p.section("Warnings", a.warningEntries())
	p.section("Other faults in budgets", a.auditEntries())
}

// section prints entries of one or more lines, or nothing if there are none.
func (p printer) section(title string, entries [][]string) {
	if len(entries) == 0 {
		return
	}
	p.line("")
	p.line("%s", title)
	for _, entry := range entries[:min(len(entries), maxDrainEntries)] {
		for _, line := range entry {
			p.line("  %s", line)
		}
	}
	if more := len(entries) - maxDrainEntries; more > 0 {
		p.line("  and %d more; -o json lists all", more)
	}
}

func (a *drainAnswer) verdict() string {
	going := 0
	for _, wave := range a.Waves {
		going += len(wave.Nodes)
	}
	waves := counted(len(a.Waves), "wave")
	if !a.Least {
		waves += fmt.Sprintf(" (no plan has fewer than %d)", a.LowerBound)
	} else if len(a.Waves) > 1 {
		waves += ", the fewest possible"
	}
	var verdict string
	switch a.InWaves.Answer {
	case nodeops.Yes:
		verdict = fmt.Sprintf("Yes: %s can be drained in %s.", counted(going, "node"), waves)
	case nodeops.No:
		verdict = fmt.Sprintf("No: %s cannot be drained with every pod running again.", nodesOf(a.InWaves.Obstacles))
	default:
		verdict = fmt.Sprintf("Unknown: nothing is known to fail, but not all is known about %s.", nodesOf(a.InWaves.Unknowns))
	}
	if !a.Drainable() && going > 0 && len(a.Nodes) > 1 {
		verdict += fmt.Sprintf(" The plan has %d of %d nodes in %s.", going, len(a.Nodes), waves)
	}
	if a.LowerBound > 1 {
		verdict += fmt.Sprintf(" %s alone forces %d.", a.Bottleneck, a.LowerBound)
	}
	return verdict
}

func (a *drainAnswer) verdictAtOnce() string {
	switch a.AtOnce.Answer {
	case nodeops.Yes:
		return "All at once: Yes, they can be out together."
	case nodeops.No:
		return "All at once: No, they cannot be out together."
	}
	return "All at once: Unknown."
}

func nodesOf(findings []nodeops.Finding) string {
	nodes := make([]string, len(findings))
	for i, f := range findings {
		nodes[i] = f.Node
	}
	return firstFew(nodes)
}

// waveEntries draws a bar for each wave, with its nodes and the budget that limits it.
func (a *drainAnswer) waveEntries() (entries [][]string) {
	largest, width := 0, 0
	names := make([]string, len(a.Waves))
	for i, wave := range a.Waves {
		names[i] = strings.Join(wave.Nodes, ", ")
		if len(wave.Nodes) > maxWaveNames {
			names[i] = firstFew(wave.Nodes)
		}
		largest = max(largest, len(wave.Nodes))
		if i < maxDrainEntries {
			width = max(width, len(names[i]))
		}
	}
	barWidth := min(largest, maxWaveBar)
	for i, wave := range a.Waves {
		bar := strings.Repeat("■", (len(wave.Nodes)*barWidth+largest-1)/largest)
		line := fmt.Sprintf("%*d  %-*s  %-*s", len(strconv.Itoa(len(a.Waves))), i+1, barWidth, bar, width, names[i])
		if wave.Limit.Name != "" {
			line += fmt.Sprintf("  takes %d of %d from %s", wave.Used, wave.Capacity, wave.Limit)
		}
		entries = append(entries, []string{line})
	}
	return entries
}

// cause is what findings on different pods have in common.
type cause struct {
	reason       plan.Reason
	message, fix string
}

// causes groups pods and nodes by cause, in the order first seen.
type causes struct {
	order       []cause
	pods, nodes map[cause][]string
}

func (c *causes) add(key cause, node string, pod plan.Ref) {
	if c.nodes == nil {
		c.pods, c.nodes = map[cause][]string{}, map[cause][]string{}
	}
	if c.nodes[key] == nil {
		c.order = append(c.order, key)
	}
	c.nodes[key] = append(c.nodes[key], node)
	if pod.Namespace != "" {
		c.pods[key] = append(c.pods[key], pod.Namespace+"/"+pod.Name)
	}
}

func (c *causes) entries() (entries [][]string) {
	for _, key := range c.order {
		head := firstFew(c.nodes[key])
		if pods := c.pods[key]; len(pods) > 0 {
			head += ": " + firstFew(pods)
		}
		entry := []string{fmt.Sprintf("%s (%s)", head, key.reason), "    " + key.message}
		if key.fix != "" {
			entry = append(entry, "    fix: "+key.fix)
		}
		entries = append(entries, entry)
	}
	return entries
}

// findingEntries groups by cause the findings to keep, which are all if that is nil.
func findingEntries(findings []nodeops.Finding, keep func(nodeops.Finding) bool) [][]string {
	var c causes
	for _, f := range findings {
		if keep == nil || keep(f) {
			c.add(cause{f.Reason, f.Message, f.Fix}, f.Node, f.Ref)
		}
	}
	return c.entries()
}

// notAmong keeps the findings of a pod and reason that the others do not have.
func notAmong(others ...[]nodeops.Finding) func(nodeops.Finding) bool {
	type subject struct {
		plan.Ref
		reason plan.Reason
	}
	said := map[subject]bool{}
	for _, f := range slices.Concat(others...) {
		said[subject{f.Ref, f.Reason}] = true
	}
	return func(f nodeops.Finding) bool { return !said[subject{f.Ref, f.Reason}] }
}

func (a *drainAnswer) warningEntries() [][]string {
	var warnings []nodeops.Finding
	for _, node := range a.Nodes {
		for _, f := range node.Findings {
			if f.Node = node.Node; f.On.Name == "" {
				f.Fix = "" // A flag that does not block needs no cure.
			}
			warnings = append(warnings, f)
		}
	}
	return findingEntries(append(warnings, a.InWaves.Warnings...), notAmong(a.InWaves.Obstacles, a.InWaves.Unknowns))
}

func (a *drainAnswer) slowEntries() (entries [][]string) {
	nodes := slices.Clone(a.Nodes)
	slices.SortStableFunc(nodes, func(a, b nodeops.FleetNode) int { return b.Rounds - a.Rounds })
	for _, node := range nodes {
		if node.Rounds > 1 {
			entries = append(entries, []string{fmt.Sprintf("%s takes %d rounds of evictions, because of %s", node.Node, node.Rounds, node.RoundsLimit)})
		}
	}
	return entries
}

// landingEntries tells, for a single node, where each pod goes.
func (a *drainAnswer) landingEntries() (entries [][]string) {
	if len(a.Nodes) > 1 || len(a.Rooms) == 0 {
		return nil
	}
	for _, l := range a.Rooms[0].Landings {
		if l.Node != "" {
			entries = append(entries, []string{fmt.Sprintf("%s/%s -> %s", l.Pod.Namespace, l.Pod.Name, l.Node)})
		}
	}
	return entries
}

// auditEntries leaves out what the other sections have said already.
func (a *drainAnswer) auditEntries() (entries [][]string) {
	said := map[string]bool{}
	for _, node := range a.Nodes {
		for _, f := range node.Findings {
			said[f.Message] = true
		}
	}
	for _, f := range a.audit {
		if !said[f.Message] {
			said[f.Message] = true
			entries = append(entries, []string{fmt.Sprintf("%s (%s)", f.Message, f.Reason), "    fix: " + f.Fix})
		}
	}
	return entries
}

// firstFew sorts names, gives the first three and counts the rest: "a, b, c and 2 more".
func firstFew(names []string) string {
	const few = 3
	names = slices.Compact(slices.Sorted(slices.Values(names)))
	if len(names) <= few {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:few], ", "), len(names)-few)
}
