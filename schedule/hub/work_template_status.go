package hub

import (
	"context"
	"maps"
	"math"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	utiljson "k8s.io/apimachinery/pkg/util/json"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/internal/kube/workload"
	"github.com/kubeplan/kubeplan/plan"
	bindingapi "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha2"
)

// A template runs only in the members, so its status on the hub is made from theirs, for
// kubectl wait and the like. Statuses are handled as trees, to keep what no Go type knows.

// statusFields are entries of a status. A nil value stands for none.
type statusFields = map[string]any

// summary is what a template's status is made from.
type summary struct {
	template *unstructured.Unstructured
	// reports are the statuses that count, in the order of their clusters' names.
	reports []statusFields
	// complete says that every target has reported, and current that each speaks of the template as it is.
	complete, current bool
	now               time.Time
}

// summarizers return the entries that a kind's status should have, by [schema.GroupKind.String].
var summarizers = map[string]func(summary) statusFields{
	jobKind:                               summary.job,
	podKind:                               summary.pod,
	"Service":                             summary.service,
	ingressKind:                           summary.addresses,
	"PersistentVolumeClaim":               summary.claim,
	"CronJob.batch":                       summary.cronJob,
	"PodDisruptionBudget.policy":          counting("currentHealthy", "desiredHealthy", "disruptionsAllowed", "expectedPods"),
	"HorizontalPodAutoscaler.autoscaling": counting("currentReplicas", "desiredReplicas"),
}

// reportOnTemplate gives the template a status, unless another of its bindings does.
func (d *dispatch) reportOnTemplate(ctx context.Context, r plan.Reader, template *unstructured.Unstructured, targets []string, items []bindingapi.AggregatedStatusItem) error {
	b := d.binding
	kind := b.template().GVK.GroupKind()
	summarize := summarizers[kind.String()]
	if summarize == nil && len(workload.Counters(kind)) > 0 {
		summarize = summary.workload
	}
	if summarize == nil || b.legacy() && !b.runsOnce() {
		return nil
	}
	reporter, err := reporterFor(ctx, r, b)
	switch {
	case err != nil:
		return err
	case reporter == b.ref:
		d.writeTemplateStatus(template, summarize(d.summaryOf(template, targets, items)))
	default:
		d.out.Warn(b.ref, plan.ReasonNoEffect, "the status of %s comes from %s, and leaves out this binding's clusters; list all clusters in one binding", b.template(), reporter)
	}
	return nil
}

// reporterFor names the binding that reports on this one's template. That is one with the
// usual name, which so need not look for others, or else the first.
func reporterFor(ctx context.Context, r plan.Reader, b *binding) (plan.Ref, error) {
	template := b.template()
	isUsual := func(b *binding) bool { return b.ref == bindingRef(template, b.legacy()) }
	if isUsual(b) {
		return b.ref, nil
	}
	others, err := listBindings(ctx, r, plan.Query{Namespace: b.ref.Namespace, Wakes: existenceChanged})
	reporter := b.ref
	for _, other := range others {
		switch {
		case !other.binds(template), other.deleting(), other.legacy() && !other.runsOnce():
		case isUsual(other):
			return other.ref, nil
		case other.ref.Compare(reporter) < 0:
			reporter = other.ref
		}
	}
	return reporter, err
}

func (d *dispatch) writeTemplateStatus(template *unstructured.Unstructured, wanted statusFields) {
	old := tree.MapAt(template.Object, "status")
	status, changed := maps.Clone(old), false
	if status == nil {
		status = statusFields{}
	}
	for key, value := range wanted {
		// The server keeps some zeros and drops others.
		if value == int64(0) && countIn(old, key) == 0 || reflect.DeepEqual(old[key], value) {
			continue
		}
		status[key], changed = value, true
		if value == nil || value == int64(0) {
			delete(status, key)
		}
	}
	if changed {
		after := &unstructured.Unstructured{Object: maps.Clone(template.Object)}
		after.Object["status"] = status
		d.out.Add(plan.Unstructured(d.binding.template().GVK).Status(template, after).Because(plan.ReasonStatusChanged, "add up what the members report").InLane("template"))
	}
}

// summaryOf leaves out what a cluster that is not ready last said. A run counts in every
// target and nowhere else, since what it has done there stays done.
func (d *dispatch) summaryOf(template *unstructured.Unstructured, targets []string, items []bindingapi.AggregatedStatusItem) summary {
	s := summary{template: template, now: d.now}
	silent, behind := sets.New(targets...), sets.New(targets...)
	for _, item := range items {
		counts := !d.down.Has(item.ClusterName)
		if d.binding.runsOnce() {
			counts = silent.Has(item.ClusterName)
		}
		report := reportOf(item)
		if report == nil || !counts {
			continue
		}
		s.reports = append(s.reports, report)
		silent.Delete(item.ClusterName)
		generation := func(key string) int64 { value, _ := report[key].(int64); return value }
		if generation("resourceTemplateGeneration") >= max(template.GetGeneration(), 1) && generation("observedGeneration") >= generation("generation") {
			behind.Delete(item.ClusterName)
		}
	}
	s.complete, s.current = len(targets) > 0 && silent.Len() == 0, len(targets) > 0 && behind.Len() == 0
	return s
}

// reportOf returns the member object's status, or nil if there is none that can be read.
func reportOf(item bindingapi.AggregatedStatusItem) (report statusFields) {
	if item.Status == nil || utiljson.Unmarshal(item.Status.Raw, &report) != nil {
		return nil
	}
	return report
}

func countIn(status statusFields, key string) int64 {
	value, _ := status[key].(int64)
	return min(max(value, 0), math.MaxInt32)
}

func (s summary) old() statusFields { return tree.MapAt(s.template.Object, "status") }

func (s summary) sums(keys ...string) statusFields {
	wanted := make(statusFields, len(keys))
	for _, key := range keys {
		var sum int64
		for _, report := range s.reports {
			sum = min(sum+countIn(report, key), math.MaxInt32)
		}
		wanted[key] = sum
	}
	return wanted
}

func counting(keys ...string) func(summary) statusFields {
	return func(s summary) statusFields { return s.sums(keys...) }
}

// texts lists the values that the reports have under a key, sorted. Times in UTC sort as text.
func (s summary) texts(key string) (values []string) {
	for _, report := range s.reports {
		if text := tree.TextAt(report, key); text != "" {
			values = append(values, text)
		}
	}
	slices.Sort(values)
	return values
}

func (s summary) timestamp() string { return s.now.UTC().Format(time.RFC3339) }

func (s summary) workload() statusFields {
	wanted := s.sums(workload.Counters(s.template.GroupVersionKind().GroupKind())...)
	if s.current {
		wanted["observedGeneration"] = s.template.GetGeneration()
	}
	return wanted
}

func (s summary) service() statusFields {
	// The server refuses addresses on any other type, which an override may change in a member.
	if tree.TextAt(s.template.Object, "spec", "type") != string(corev1.ServiceTypeLoadBalancer) {
		return nil
	}
	return s.addresses()
}

func (s summary) addresses() statusFields {
	addressOf := func(entry map[string]any) string {
		return tree.TextAt(entry, "ip") + " " + tree.TextAt(entry, "hostname")
	}
	var entries []any
	var listed, had []string
	for _, report := range s.reports {
		for _, entry := range tree.MapsAt(report, "loadBalancer", "ingress") {
			if !slices.Contains(listed, addressOf(entry)) {
				entries, listed = append(entries, entry), append(listed, addressOf(entry))
			}
		}
	}
	for _, entry := range tree.MapsAt(s.old(), "loadBalancer", "ingress") {
		had = append(had, addressOf(entry))
	}
	switch {
	// The server fills in other fields of an entry.
	case slices.Equal(listed, had):
		return nil
	case len(entries) == 0:
		return statusFields{"loadBalancer": map[string]any{}}
	}
	return statusFields{"loadBalancer": map[string]any{"ingress": entries}}
}

func (s summary) claim() statusFields {
	phases := s.texts("phase")
	switch {
	case len(phases) == 0:
		return nil
	case slices.Contains(phases, string(corev1.ClaimLost)):
		return statusFields{"phase": string(corev1.ClaimLost)}
	case !s.complete || slices.Contains(phases, string(corev1.ClaimPending)):
		return statusFields{"phase": string(corev1.ClaimPending)}
	}
	return statusFields{"phase": string(corev1.ClaimBound)}
}

func (s summary) cronJob() statusFields {
	wanted := statusFields{"active": nil}
	var active []any
	for _, report := range s.reports {
		for _, job := range tree.MapsAt(report, "active") {
			active = append(active, job)
			wanted["active"] = active
		}
	}
	for _, key := range []string{"lastScheduleTime", "lastSuccessfulTime"} {
		if times := s.texts(key); len(times) > 0 {
			wanted[key] = slices.Max(times)
		}
	}
	return wanted
}
