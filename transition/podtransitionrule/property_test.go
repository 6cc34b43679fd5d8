package podtransitionrule_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// operator updates each pod once: it begins at the second that the pod's name is
// mapped to, and works for a second.
type operator map[string]time.Duration

func (operator) Info() plan.Info {
	return plan.Info{Name: "operator", For: []plan.KindInfo{kube.PodKind.KindInfo}}
}

func (o operator) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	pod, _, err := kube.PodKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || pod.Labels["updated"] != "" {
		return p, err
	}
	if begin := epoch.Add(o[pod.Name]); req.Now.Before(begin) {
		p.WakeBy(begin)
		return p, nil
	}
	after := must(update.Begin(pod, req.Now))
	allowed, wakeAt := update.Allowed(pod, time.Second, req.Now)
	if p.WakeBy(wakeAt); allowed {
		after = update.Finish(pod)
		after.Labels["updated"] = "yes"
	}
	p.Add(kube.PodKind.Patch(pod, after))
	return p, nil
}

// randomBudget returns a policy that lets at least one of size pods go, and how many.
func randomBudget(random *rand.Rand, size int) (policy string, most int) {
	switch n, percent := 1+random.IntN(2), 1+random.IntN(60); random.IntN(4) {
	case 0:
		return fmt.Sprintf("maxUnavailableValue: %d", n), n
	case 1:
		return fmt.Sprintf("maxUnavailableValue: %d%%", percent), (size*percent + 99) / 100
	case 2:
		return fmt.Sprintf("minAvailableValue: %d", max(size-n, 0)), n
	default:
		return fmt.Sprintf("minAvailableValue: %d%%", 100-percent), size - size*(100-percent)/100
	}
}

// Pods fall at random into overlapping groups, each with its own object, which starts
// with its slots given to any of its pods. Writes are refused at random, which leaves
// verdicts stored in part, and webhooks dither.
func TestNoMixOfObjectsOverspendsOrDeadlocks(t *testing.T) {
	reached := 0
	seeds := uint64(40)
	if testing.Short() {
		seeds = 4
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 3))
		var objects []plan.Object
		var early []*corev1.Pod
		begins, sizes, limits := operator{}, map[string]int{}, map[string]int{}
		groups := []string{"g0", "g1", "g2", "g3"}[:2+random.IntN(3)]
		for i := range 4 + random.IntN(5) {
			pod := serving(fmt.Sprintf("web-%d", i))
			if random.IntN(2) == 0 {
				pod = waiting(t, pod.Name, epoch)
				early = append(early, pod)
			}
			for _, group := range groups {
				if random.IntN(3) > 0 {
					pod.Labels[group] = "y"
					sizes[group]++
				}
			}
			objects, begins[pod.Name] = append(objects, pod), time.Duration(random.IntN(4))*time.Second
		}
		for _, group := range groups {
			policy, most := randomBudget(random, sizes[group])
			extra := []string{"", `{name: hook, webhook: {clientConfig: {url: "http://127.0.0.1"}}}`, `{name: label, stage: PostCheck, labelCheck: {requires: {matchLabels: {updated: "yes"}}}}`}
			o := object(t, group, fmt.Sprintf("[{name: budget, availablePolicy: {%s}}, %s]", policy, extra[random.IntN(len(extra))]))
			o.Spec.Selector = &metav1.LabelSelector{MatchLabels: map[string]string{group: "y"}}
			o.Status.UpdateTime = &metav1.Time{Time: epoch}
			for _, i := range random.Perm(len(early)) {
				if early[i].Labels[group] != "" && len(o.Status.Details) < most {
					o.Status.Details = append(o.Status.Details, &kusion.PodTransitionDetail{Name: early[i].Name, Stage: "PreCheck", PassedRules: []string{"budget"}})
				}
			}
			objects, limits[group] = append(objects, o), most
		}

		var f fixture
		f = load(t, plantest.Options{
			StandIns: []plan.Planner{begins},
			Caller: plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) {
				return plan.Answer{StatusCode: 200, Body: fmt.Appendf(nil, `{"success":%t}`, random.IntN(2) == 0)}, nil
			}),
			Intercept: func(planner string, step plan.Step) error {
				if (planner == "transition" || planner == "lifecycle") && random.IntN(4) == 0 {
					return apierrors.NewForbidden(corev1.Resource("any"), step.Ref.Name, errors.New("not now"))
				}
				return nil
			},
			Observe: func(plantest.Record) {
				pods, err := kube.PodKind.List(t.Context(), f, plan.Query{})
				require.NoError(t, err)
				for _, group := range groups {
					out := 0
					for _, pod := range pods {
						if pod.Labels[group] != "" && !lifecycle.Available(pod) {
							out++
						}
					}
					require.LessOrEqual(t, out, limits[group], "seed %d overspends %s", seed, group)
					if out == limits[group] {
						reached++
					}
				}
			},
		}, objects...)
		report := f.run(24 * time.Hour)

		require.Empty(t, report.Waiting, "seed %d", seed)
		for _, pod := range plantest.List(f.Cluster, kube.PodKind, plan.Query{}) {
			require.True(t, pod.Labels["updated"] != "" && lifecycle.Available(pod), "seed %d leaves %s with %v", seed, pod.Name, pod.Labels)
		}
		for _, o := range plantest.List(f.Cluster, kusion.PodTransitionRuleKind, plan.Query{}) {
			require.Empty(t, o.Status.Details, "seed %d", seed)
		}
	}
	assert.Positive(t, reached, "the budgets must be used in full")
}
