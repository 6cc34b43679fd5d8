package member_test

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"k8s.io/apimachinery/pkg/api/meta"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/member"
	workv1alpha1 "github.com/kubeplan/kubeplan/types/karmada/work/v1alpha1"
	"github.com/kubeplan/kubeplan/types/kube"
)

// No fault may delete the ConfigMap "kept", nor take any back to older data.
func TestExplore(t *testing.T) {
	workOf := func(group, kind, name, spec string, texts ...string) string {
		return fmt.Sprintf(`{apiVersion: %s.karmada.io/v1alpha1, kind: %s, metadata: {namespace: %s, name: %s}, spec: {%s workload: {manifests: [%s]}}}`,
			group, kind, space, name, spec, strings.Join(texts, ", "))
	}
	work := func(name, spec string, texts ...string) string { return workOf("work", "Work", name, spec, texts...) }
	legacy := workOf("propagationstrategy", "PropagationWork", "old", "", configMap("kept", "v: a"), configMap("dropped", "v: a"))
	const east = `{apiVersion: cluster.karmada.io/v1alpha1, kind: Cluster, metadata: {name: east}, spec: {syncMode: Push}}`
	apply, remove := exploretest.Apply, exploretest.Delete
	scenarios := map[string][]exploretest.Stage{
		"manifests change, leave and are preserved": {
			apply(east, work("web", "", deployment("web:1", 1), configMap("kept", "v: a"), configMap("first", "v: a"))),
			apply(work("web", "", deployment("web:2", 2), configMap("kept", "v: b"), configMap("second", "v: a"))),
			apply(work("web", "", configMap("kept", "v: c"))),
			apply(work("web", "preserveResourcesOnDeletion: true,", configMap("kept", "v: c"))),
			remove(work("web", "")),
		},
		"an object is handed to today's API, and a rival waits": {
			apply(east, legacy),
			apply(work("new", "", configMap("kept", "v: b"))),
			remove(legacy),
			apply(work("rival", "", configMap("kept", "v: a"), configMap("own", "v: a"))),
			remove(work("rival", "")),
		},
	}
	for name, stages := range scenarios {
		t.Run(name, func(t *testing.T) {
			exploretest.Run(t, plantest.Scenario{
				Options: plantest.Options{Planners: []plan.Planner{member.Planner{}}},
				Stages:  stages, Watch: nothingIsLost, State: memberState,
			})
		})
	}
}

func TestExploreJobRunsOnce(t *testing.T) {
	t.Run("with the finalizer", func(t *testing.T) { exploreJob(t, expiringJob(0)) })
	t.Run("without", func(t *testing.T) { exploreJob(t, expiringJob(3600)) })
}

func exploreJob(t *testing.T, manifest string) {
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: []plan.Planner{member.Planner{}}},
		Stages: []exploretest.Stage{
			func(c *plantest.Cluster) error { return c.Apply(newCluster("east"), newWork("w", manifest)) },
			cleanUpJob,
			func(c *plantest.Cluster) error { return c.Apply(newWork("w", manifest, configMap("conf", ""))) },
			cleanUpJob,
		},
		Watch: func(*plantest.Cluster) exploretest.Check {
			created := 0
			return func(record plantest.Record) error {
				if record.Step.Verb == plan.Create && record.Step.Ref.GVK == kube.JobKind.GVK {
					created++
				}
				if created > 1 {
					return errors.New("the Job was created again")
				}
				return nil
			}
		},
		State: memberState,
	})
}

// The story starts long after a stop that followed the record of a create.
func TestExploreAnUnconfirmedRun(t *testing.T) {
	manifest := expiringJob(3600)
	h, _, _ := stoppedAfter(t, 2, manifest)
	stopped := newWork("w", manifest)
	stopped.Annotations = map[string]string{"kubeplan.io/runs": regexp.MustCompile(`"until":\d+`).ReplaceAllString(h.work("w").Annotations["kubeplan.io/runs"], `"until":1`)}
	again := strings.Replace(manifest, "template: {", "template: {metadata: {annotations: {try: again}}, ", 1)
	exploretest.Run(t, plantest.Scenario{
		Options: plantest.Options{Planners: []plan.Planner{member.Planner{}}},
		Stages: []exploretest.Stage{
			func(c *plantest.Cluster) error { return c.Apply(newCluster("east"), stopped) },
			func(c *plantest.Cluster) error { return c.Apply(newWork("w", again)) },
		},
		Watch: func(*plantest.Cluster) exploretest.Check {
			return func(record plantest.Record) error {
				if record.Step.Ref.GVK == kube.JobKind.GVK && record.Step.Verb == plan.Create && !strings.Contains(fmt.Sprint(record.Step.After), "again") {
					return errors.New("a Job that may have run was created")
				}
				return nil
			}
		},
		State: memberState,
	})
}

func nothingIsLost(c *plantest.Cluster) exploretest.Check {
	newest := ""
	return func(record plantest.Record) error {
		if ref := record.Step.Ref; ref.Cluster == "" || ref.Name != "kept" {
			return nil
		}
		kept := plantest.Get(c, configMaps, "shop", "kept")
		if kept == nil || kept.Data["v"] < newest {
			return fmt.Errorf("kept lost the data %q", newest)
		}
		newest = kept.Data["v"]
		return nil
	}
}

func memberState(c *plantest.Cluster) string {
	lines := []string{exploretest.Metadata(c)}
	for _, w := range plantest.List(c, workv1alpha1.WorkKind, plan.Query{}) {
		lines = append(lines, fmt.Sprint(w.Name, " applied: ", meta.IsStatusConditionTrue(w.Status.Conditions, workv1alpha1.WorkApplied), ", entries: ", len(w.Status.ManifestStatuses)))
	}
	for _, m := range plantest.List(c, configMaps, plan.Query{}) {
		lines = append(lines, fmt.Sprint(m.Name, m.Data, m.Annotations[workv1alpha1.WorkNameAnnotation]))
	}
	for _, d := range plantest.List(c, deployments, plan.Query{}) {
		lines = append(lines, d.Name+" "+d.Spec.Template.Spec.Containers[0].Image)
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
