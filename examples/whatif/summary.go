package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// maxLines bounds a section, so that a summary fits in a comment. --writes lifts it.
const maxLines = 20

// summary is the net effect of the last change, in the words of both text and Markdown.
type summary struct {
	// subject names the change, and headline counts its effects. Only the headline has no text of a user's.
	subject, headline string
	sections          []section

	effect    effect
	unhealthy []entry
	// outage says that a workload which still has pods had none in service on the way.
	outage bool
}

type section struct {
	title string
	lines []string
	// drawn lines keep their columns.
	drawn bool
}

func summarise(ctx context.Context, result *outcome) summary {
	last := result.last()
	s := summary{subject: last.title()}
	after := result.objects()
	if result.before != nil {
		result.service.observeAll(ctx, result.cluster)
		s.effect, s.unhealthy = effectOf(result.before, after), unhealthyIn(after)
	}
	var counts []string
	add := func(title string, count int, lines []string) {
		if count > 0 {
			counts = append(counts, fmt.Sprint(count, " ", strings.ToLower(title)))
			s.sections = append(s.sections, section{title: title, lines: lines})
		}
	}
	for _, part := range []struct {
		title   string
		entries []entry
	}{
		{"Deleted data", s.effect.deletedData}, {"Deleted", s.effect.deleted}, {"Restarted", s.effect.restarted},
		{"Moved", s.effect.moved}, {"Created", s.effect.created}, {"Changed", s.effect.changed},
	} {
		add(part.title, len(part.entries), grouped(part.entries))
	}
	if len(counts) == 0 && result.before != nil {
		counts = append(counts, "no object changes")
	}
	if result.before != nil {
		s.addService(result, after)
	}
	add("Unhealthy", len(s.unhealthy), grouped(s.unhealthy))
	var held, warnings []string
	for _, wait := range last.Waiting {
		held = append(held, fmt.Sprintf("%s: %s (%s)", wait.Ref, wait.Message, wait.Reason))
	}
	add("Held back", len(held), held)
	for _, warning := range result.engineWarnings() {
		warnings = append(warnings, fmt.Sprintf("%s: %s (%s)", warning.Ref, warning.Message, warning.Reason))
	}
	if len(warnings) > 0 {
		s.sections = append(s.sections, section{title: "Warnings", lines: warnings})
	}
	for i, section := range s.sections {
		if !result.options.writes && !section.drawn {
			s.sections[i].lines = firstLines(section.lines)
		}
	}
	if result.options.diff && !result.options.writes && result.before != nil {
		s.sections = append(s.sections, section{title: "Changed fields", lines: netDiff(result.before, after), drawn: true})
	}
	if s.outage {
		counts = slices.Insert(counts, min(len(s.effect.deletedData), 1), "an outage")
	}
	if result.unsettled != nil {
		counts = append(counts, "not at rest")
	}
	s.headline = cmp.Or(strings.Join(counts, ", "), "nothing is held back")
	return s
}

// addService adds the fewest pods in service of each workload that lost one on the way, and the timeline of each rollout.
func (s *summary) addService(result *outcome, after map[plan.Ref]plan.Object) {
	var fewest []string
	var timelines []section
	report := func(ref plan.Ref, atStart, least, atEnd int, how string) {
		fewest = append(fewest, fmt.Sprintf("%s: %d at the start, %d at the fewest%s, %d at the end", ref, atStart, least, how, atEnd))
	}
	for _, ref := range slices.SortedFunc(maps.Keys(result.service.workloads), plan.Ref.Compare) {
		w := result.service.workloads[ref]
		rolled := slices.ContainsFunc(w.changes, func(c stateChange) bool { return c.pod.first != nil && c.state != servesOld }) &&
			slices.ContainsFunc(w.pods, func(p *podLog) bool { return p.state == servesNew || p.state == outOfService })
		if w.fewest == w.atStart && !rolled {
			continue
		}
		report(ref, w.atStart, w.fewest, w.serving, "")
		s.outage = s.outage || w.atStart > 0 && w.fewest == 0 && rolled
		if rolled && w.atStart > 0 {
			legend := fmt.Sprintf("%s: %c serves as it was  %c out of service  %c serves anew", ref, servesOld, outOfService, servesNew)
			timelines = append(timelines, section{title: "Timeline", lines: append([]string{legend}, w.timeline()...), drawn: true})
		}
	}
	for _, restarted := range s.effect.restarted {
		if ref := restarted.ref; ref.GVK == kube.DeploymentKind.GVK {
			was, _ := kube.DeploymentKind.From(result.before[ref]) // The cluster in memory takes only valid ones.
			is, _ := kube.DeploymentKind.From(after[ref])
			least := min(was.Status.AvailableReplicas, leastAvailable(is))
			report(ref, int(was.Status.AvailableReplicas), int(least), int(is.Status.AvailableReplicas), " that its strategy allows")
			s.outage = s.outage || was.Status.AvailableReplicas > 0 && least == 0
		}
	}
	if len(fewest) > 0 {
		s.sections = append(s.sections, section{title: "Pods in service", lines: fewest})
	}
	const maxTimelines = 3
	s.sections = append(s.sections, timelines[:min(len(timelines), maxTimelines)]...)
}

// leastAvailable returns how many pods a Deployment's controller keeps available in a rollout.
func leastAvailable(d *appsv1.Deployment) int32 {
	if d.Spec.Strategy.Type == appsv1.RecreateDeploymentStrategyType {
		return 0
	}
	replicas, update := ptr.Deref(d.Spec.Replicas, 1), ptr.Deref(d.Spec.Strategy.RollingUpdate, appsv1.RollingUpdateDeployment{})
	quarter := intstr.FromString("25%")
	unavailable, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(update.MaxUnavailable, &quarter), int(replicas), false)
	if surge, _ := intstr.GetScaledValueFromIntOrPercent(cmp.Or(update.MaxSurge, &quarter), int(replicas), true); surge == 0 {
		unavailable = max(unavailable, 1)
	}
	return max(replicas-int32(unavailable), 0)
}

// grouped puts the objects of one cluster, kind and note on one line.
func grouped(entries []entry) (lines []string) {
	var keys []entry
	groups := map[entry][]plan.Ref{}
	for _, e := range entries {
		key := entry{plan.Ref{Cluster: e.ref.Cluster, GVK: e.ref.GVK}, e.note}
		if groups[key] == nil {
			keys = append(keys, key)
		}
		groups[key] = append(groups[key], e.ref)
	}
	for _, key := range keys {
		lines = append(lines, withDetail(nameAll(groups[key]), key.note))
	}
	return lines
}

// nameAll names the first few objects of one kind, and counts the rest.
func nameAll(refs []plan.Ref) string {
	const few = 5
	names := []string{refs[0].String()}
	for _, ref := range refs[1:min(len(refs), few)] {
		names = append(names, strings.TrimPrefix(ref.Namespace+"/"+ref.Name, "/"))
	}
	if len(refs) > few {
		return fmt.Sprintf("%s and %d more", strings.Join(names, ", "), len(refs)-few)
	}
	return strings.Join(names, ", ")
}

func firstLines(lines []string) []string {
	if len(lines) <= maxLines {
		return lines
	}
	return append(lines[:maxLines:maxLines], fmt.Sprintf("and %d more", len(lines)-maxLines))
}
