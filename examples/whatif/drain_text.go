package main

import (
	"fmt"
	"maps"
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
	room, homeless := a.roomEntries()
	p.line("%s", a.verdict(homeless))
	p.section("Waves", a.waveEntries())
	p.section("Blocked", a.blockedEntries())
	p.section("Slow", a.slowEntries())
	p.section("Room (an estimate)", room)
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

func (a *drainAnswer) verdict(homeless int) string {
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
	switch {
	case going == 0:
		return fmt.Sprintf("No: %s cannot be drained.", counted(len(a.Nodes), "node"))
	case going < len(a.Nodes):
		verdict = fmt.Sprintf("Partly: %d of %d nodes can be drained, in %s.", going, len(a.Nodes), waves)
	case homeless > 0:
		verdict = fmt.Sprintf("Only with more room: the budgets let %s be drained in %s.", counted(going, "node"), waves)
	default:
		verdict = fmt.Sprintf("Yes: %s can be drained in %s.", counted(going, "node"), waves)
	}
	if homeless > 0 {
		verdict += fmt.Sprintf(" %s would fit nowhere.", counted(homeless, "pod"))
	}
	if a.LowerBound > 1 {
		verdict += fmt.Sprintf(" %s alone forces %d.", a.Bottleneck, a.LowerBound)
	}
	return verdict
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
	if pod.Name != "" {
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

func (a *drainAnswer) blockedEntries() [][]string {
	var c causes
	for _, node := range a.Nodes {
		for _, f := range node.Blockers() {
			c.add(cause{f.Reason, f.Message, f.Fix}, node.Node, f.Ref)
		}
		if node.Message != "" {
			c.add(cause{reason: node.LeftOut, message: node.Message}, node.Node, plan.Ref{})
		}
	}
	return c.entries()
}

func (a *drainAnswer) warningEntries() [][]string {
	var c causes
	for _, node := range a.Nodes {
		for _, f := range node.Findings {
			if !f.Permanent {
				if f.On.Name == "" {
					f.Fix = "" // A flag that does not block needs no cure.
				}
				c.add(cause{f.Reason, f.Message, f.Fix}, node.Node, f.Ref)
			}
		}
	}
	return c.entries()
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

// roomEntries tells what does not fit and what was not judged and, for a single node, where each pod goes.
func (a *drainAnswer) roomEntries() (entries [][]string, homeless int) {
	var c causes
	var moves [][]string
	unjudged, placed := map[string][]string{}, 0
	for i, room := range a.rooms {
		for _, l := range room.Landings {
			pod := l.Pod.Namespace + "/" + l.Pod.Name
			if l.Node == "" {
				homeless++
				why := cause{nodeops.ReasonNoRoomForReplacement, fmt.Sprintf("no node has room in wave %d (%s)", i+1, l.Why()), "add a node, or drain fewer at once"}
				c.add(why, l.Pod.Spec.NodeName, plan.Ref{Namespace: l.Pod.Namespace, Name: l.Pod.Name})
				continue
			}
			placed++
			if len(a.Nodes) == 1 {
				moves = append(moves, []string{pod + " -> " + l.Node})
			}
			for _, constraint := range l.Unjudged {
				unjudged[constraint] = append(unjudged[constraint], pod)
			}
		}
	}
	if placed+homeless > 0 {
		entries = append(entries, []string{fmt.Sprintf("the other nodes have a place for %d of %s", placed, counted(placed+homeless, "replacement pod"))})
	}
	for _, constraint := range slices.Sorted(maps.Keys(unjudged)) {
		entries = append(entries, []string{fmt.Sprintf("not judged: %s of %s", constraint, firstFew(unjudged[constraint]))})
	}
	return slices.Concat(entries, c.entries(), moves), homeless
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
