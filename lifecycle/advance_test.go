package lifecycle_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/plan"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// The labels of operation a at each point, and some of b.
const (
	begun      = "operating/a operation-type/a=update "
	checking   = begun + "pre-check/a "
	admitted   = begun + "pre-checked/a operation-permission/update "
	preparing  = admitted + "preparing/a "
	operating  = admitted + "operate/a "
	finished   = "operation-type/a=update pre-checked/a operation-permission/update operate/a "
	done       = "operated/a done-operation-type/a=update "
	completing = done + "post-checked/a completing/a "

	begunB    = "operating/b operation-type/b=restart "
	admittedB = begunB + "pre-checked/b operation-permission/restart "
	deleting  = "preparing-to-delete operating/pod-delete operation-type/pod-delete=delete pre-checked/pod-delete operation-permission/delete "

	serving        = "service-available "
	expectBalancer = `{"expectedFinalizers":{"Balancer/shop/web":"` + balancer + `"}}`
)

func TestAdvance(t *testing.T) {
	tests := map[string]struct {
		pod     builder
		verdict lifecycle.Verdict
		want    string
		gate    corev1.ConditionStatus
		holds   []plan.Reason
		deletes bool
	}{
		"an uncontrolled pod is left alone": {pod: pod(begun).uncontrolled().gate(""), want: begun},
		"a terminating pod is left alone":   {pod: pod(begun).terminating().gate(""), want: begun},
		"a new pod gets its gate first":     {pod: pod("creating").gate("").unready(), want: "creating", gate: "True"},
		"a Ready pod enters service":        {pod: pod("creating completing"), want: serving},
		"an unready pod leaves service":     {pod: pod(serving).unready()},

		"with no rules it is admitted in one write": {pod: pod(serving + begun), want: preparing, gate: "False"},
		"a held pod keeps serving": {
			pod: pod(serving + begun), verdict: lifecycle.Held, want: serving + checking, holds: []plan.Reason{lifecycle.ReasonAwaitingRules},
		},
		"a verdict does not serve a label added in the same pass": {
			pod: pod(serving + checking + begunB), verdict: lifecycle.Passed,
			want: preparing + begunB + "pre-check/b", gate: "False", holds: []plan.Reason{lifecycle.ReasonAwaitingRules},
		},
		"a passed PreCheck does not stamp an ID in PostCheck": {
			pod: pod(done + "post-check/a " + begunB + "pre-check/b").closed(), verdict: lifecycle.Passed,
			want: done + "post-check/a " + admittedB + "operate/b", holds: []plan.Reason{lifecycle.ReasonOtherOperation},
		},
		"nor once the ID in PreCheck is swept": {
			pod: pod(done + "post-check/a pre-check/b").closed(), verdict: lifecycle.Passed,
			want: done + "post-check/a", holds: []plan.Reason{lifecycle.ReasonAwaitingRules},
		},
		"an operation without a type is reported": {
			pod: pod(serving + "operating/a"), want: serving + "operating/a", holds: []plan.Reason{lifecycle.ReasonMissingType},
		},
		"a cooperator holds the pod": {
			pod: pod(preparing).closed().finalizer(balancer), want: preparing, holds: []plan.Reason{lifecycle.ReasonDraining},
		},
		"a pod that is still Ready is not drained": {
			pod: pod(preparing).closedSince(lifecycle.KubeletTimeout - time.Second), want: preparing, holds: []plan.Reason{lifecycle.ReasonStillReady},
		},
		"unless its node does not answer": {pod: pod(preparing).closedSince(lifecycle.KubeletTimeout), want: operating},
		"which overrules no cooperator": {
			pod: pod(preparing).closedSince(time.Hour).finalizer(balancer), want: preparing, holds: []plan.Reason{lifecycle.ReasonDraining},
		},
		"a gate without a time counts from the admission": {pod: pod(preparing).gate("False"), want: preparing, holds: []plan.Reason{lifecycle.ReasonStillReady}},
		"a deletion waits for the kubelet too": {
			pod: pod("to-delete " + deleting + "preparing/pod-delete").closedSince(0), want: "to-delete " + deleting + "preparing/pod-delete",
			holds: []plan.Reason{lifecycle.ReasonStillReady},
		},
		"keeping traffic awaits no kubelet": {pod: pod(serving+begun).label("keep-traffic.kubeplan.io/a", earlier), want: operating},
		"an undo opens no gate that the kubelet has yet to answer": {
			pod: pod(preparing + "undo-operation-type/a=update").closedSince(0), holds: []plan.Reason{lifecycle.ReasonStillReady},
		},
		"a Ready from before the operation puts no pod in service": {
			pod: pod(finished).closedSince(time.Hour), want: completing, holds: []plan.Reason{lifecycle.ReasonStillReady},
		},
		"another finalizer holds no pod":          {pod: pod(preparing).closed().finalizer("example.com/x"), want: operating},
		"a gate with no condition is not drained": {pod: pod(begun).gate("").unready(), want: preparing, gate: "False"},
		"an ungated pod awaits no finalizer":      {pod: pod(serving + begun).ungated().finalizer(balancer), want: operating},
		"operate is not withdrawn":                {pod: pod(operating).closed().finalizer(balancer), want: operating, holds: []plan.Reason{lifecycle.ReasonDraining}},
		"a second ID on a drained pod may act at once": {
			pod: pod(operating + begunB).closed(), want: operating + admittedB + "operate/b",
		},

		"finishing opens the gate": {pod: pod(finished).closed(), want: completing, gate: "True"},
		"PostCheck keeps the pod out": {
			pod: pod(finished).closed(), verdict: lifecycle.Held, want: done + "post-check/a", holds: []plan.Reason{lifecycle.ReasonAwaitingRules},
		},
		"an open gate ends the operation": {pod: pod(completing + "preparing-to-delete"), want: serving},
		"unless a cooperator is expected": {
			pod: pod(completing).expecting(expectBalancer), want: completing, holds: []plan.Reason{lifecycle.ReasonAwaitingCooperator},
		},
		"which has come":                         {pod: pod(completing).expecting(expectBalancer).finalizer(balancer), want: serving},
		"a new expectation takes no pod out":     {pod: pod(serving).expecting(expectBalancer), want: serving},
		"an unreadable expectation is never met": {pod: pod("").expecting("{"), holds: []plan.Reason{plan.ReasonInvalid}},
		"stay-offline keeps the gate closed":     {pod: pod(finished + "stay-offline").closed(), want: "stay-offline", holds: []plan.Reason{lifecycle.ReasonStayOffline}},
		"stay-offline takes no pod out":          {pod: pod(serving + "stay-offline"), want: serving + "stay-offline"},

		"a finished ID waits for the other": {
			pod: pod(finished + admittedB + "operate/b").closed(), want: finished + admittedB + "operate/b", holds: []plan.Reason{lifecycle.ReasonOtherOperation},
		},
		"an ID that is further on does not block the second": {
			pod:  pod(completing + "operation-type/b=restart pre-checked/b operate/b").closed(),
			want: completing + "operated/b done-operation-type/b=restart post-checked/b completing/b", gate: "True",
		},
		"out wins over completing": {
			pod: pod(completing + admittedB + "preparing/b"), want: completing + admittedB + "preparing/b", gate: "False", holds: []plan.Reason{lifecycle.ReasonOtherOperation},
		},
		"a shared permission stays while one ID needs it": {
			pod: pod(operating + "operating/b operation-type/b=update pre-checked/b operate/b undo-operation-type/b=update").closed(), want: operating,
		},
		"undo sweeps, with no PostCheck":    {pod: pod(operating + "undo-operation-type/a=update").closed(), verdict: lifecycle.Held, gate: "True"},
		"undo sweeps the post labels too":   {pod: pod(done + "post-check/a undo-operation-type/a=update").closed(), verdict: lifecycle.Held, gate: "True"},
		"finishing before operate is swept": {pod: pod("operation-type/a=update pre-checked/a preparing/a operation-permission/update").closed(), gate: "True"},
		"an ID begun again drains again": {
			pod: pod(completing + begun).finalizer(balancer), want: preparing, gate: "False", holds: []plan.Reason{lifecycle.ReasonDraining},
		},

		"to-delete begins a deletion": {pod: pod(serving + "to-delete"), want: "to-delete " + deleting + "preparing/pod-delete", gate: "False"},
		"in the newer spelling too": {
			pod: pod("").label(kusion.CollaSetDeletionIndicationLabel, "").closed(), want: deleting + "operate/pod-delete", deletes: true,
		},
		"removing to-delete undoes it": {pod: pod(deleting + "operate/pod-delete").closed(), gate: "True"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			before := tc.pod.DeepCopy()
			got, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: tc.pod.Pod, Now: now, Verdict: tc.verdict})
			require.NoError(t, err)
			assert.Equal(t, before, tc.pod.Pod, "the input must not change")
			assert.ElementsMatch(t, strings.Fields(tc.want), labelsOf(got.Pod))
			assert.Equal(t, slices.Equal(labelsOf(before), labelsOf(got.Pod)), got.Pod == tc.pod.Pod, "a copy exactly if there is a change")
			for key, value := range got.Pod.Labels {
				if was, ok := before.Labels[key]; ok {
					assert.Equal(t, was, value, "label %s must not be refreshed", key)
				}
			}
			var gate corev1.ConditionStatus
			if got.Gate != nil {
				gate = got.Gate.Status
			}
			assert.Equal(t, tc.gate, gate)
			var holds []plan.Reason
			for _, hold := range got.Waiting {
				holds = append(holds, hold.Reason)
			}
			assert.Equal(t, tc.holds, holds)
			assert.Equal(t, tc.deletes, got.Delete)
		})
	}
}

func TestAdvanceNeedsAPod(t *testing.T) {
	_, err := lifecycle.Advance(lifecycle.AdvanceInput{})
	require.ErrorContains(t, err, "Pod and Now are required")
}

func TestAdvanceDropsStaleServices(t *testing.T) {
	service := func(name string, selector map[string]string) *corev1.Service {
		return &corev1.Service{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: name}, Spec: corev1.ServiceSpec{Selector: selector}}
	}
	const one = `{"expectedFinalizers":{"Service/shop/web":"f"}}`
	const elsewhere = `{"expectedFinalizers":{"Service/bank/web":"f"}}`
	tests := map[string]struct {
		pod      builder
		services []*corev1.Service
		want     string
	}{
		"no list, no pruning":   {pod("").expecting(one), nil, one},
		"gone":                  {pod("").expecting(one), []*corev1.Service{}, `{}`},
		"gone in mid-operation": {pod(preparing).expecting(one), []*corev1.Service{}, `{}`},
		"gone, but met":         {pod("").expecting(one).finalizer("f"), []*corev1.Service{}, one},
		"of another namespace":  {pod("").expecting(elsewhere), []*corev1.Service{}, elsewhere},
		"selects other pods":    {pod("").expecting(one), []*corev1.Service{service("web", map[string]string{"app": "db"})}, `{}`},
		"selects the pod":       {pod("").expecting(one), []*corev1.Service{service("web", map[string]string{"app": "web"})}, one},
		"has no selector":       {pod("").expecting(one), []*corev1.Service{service("web", nil)}, one},
		"others' keys and fields stay": {
			pod("").expecting(`{"ExpectedFinalizers":{"Service/shop/web":"f","Mesh/shop/web":"g"},"more":[1]}`), []*corev1.Service{},
			`{"expectedFinalizers":{"Mesh/shop/web":"g"},"more":[1]}`,
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			got, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: tc.pod.Pod, Now: now, Services: tc.services})
			require.NoError(t, err)
			assert.JSONEq(t, tc.want, got.Pod.Annotations[kusion.PodAvailableConditionsAnnotation])
		})
	}
}

// world is one pod with the actors around it.
type world struct {
	builder
	t    *testing.T
	hook bool
	// unanswered is set from when the gate closes until the kubelet next reports.
	unanswered bool
}

// write stores a pod, through the admission hook if there is one.
func (w *world) write(p *corev1.Pod, err error) {
	require.NoError(w.t, err)
	if w.hook {
		p, err = lifecycle.Admit(p, w.Pod, now)
		require.NoError(w.t, err)
	}
	w.Pod = p
}

func (w *world) open() bool {
	return pods.Status(w.Pod, kusion.ReadinessGatePodServiceReady) == corev1.ConditionTrue
}

func (w *world) engine(verdict lifecycle.Verdict, crash bool) {
	got, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: w.Pod, Now: now, Verdict: verdict})
	require.NoError(w.t, err)
	w.write(got.Pod, nil)
	if got.Gate != nil && !crash {
		w.write(builder{w.DeepCopy()}.gate(got.Gate.Status).Pod, nil)
		w.unanswered = w.unanswered || !w.open() && pods.Ready(w.Pod)
	}
}

func (w *world) kubelet() {
	w.unanswered = false
	w.write(builder{w.DeepCopy()}.condition(corev1.PodReady, pods.Status(w.Pod, kusion.ReadinessGatePodServiceReady)).Pod, nil)
}

func (w *world) cooperator() {
	next := w.DeepCopy()
	if next.Finalizers = nil; pods.Ready(next) && w.open() {
		next.Finalizers = []string{balancer}
	}
	w.write(next, nil)
}

func TestAnyInterleavingIsSafeAndEnds(t *testing.T) {
	operations := []lifecycle.Operation{{ID: "a", Type: "update"}, {ID: "b", Type: "update"}, {ID: "c", Type: "scale-in", Deletes: true}}
	acted := 0
	seeds := uint64(400)
	if testing.Short() {
		seeds = 100
	}
	for seed := range seeds {
		random := rand.New(rand.NewPCG(seed, 1))
		w := &world{builder: pod(serving).expecting(expectBalancer).finalizer(balancer), t: t, hook: seed%2 == 0}
		for range 80 {
			switch operation := operations[random.IntN(len(operations))]; random.IntN(12) {
			case 0, 1:
				w.write(operation.Begin(w.Pod, now))
			case 2, 3:
				w.write(operation.Finish(w.Pod), nil)
			case 4:
				w.write(operation.Undo(w.Pod), nil)
			case 5:
				w.kubelet()
			case 6, 7:
				w.cooperator()
			default:
				w.engine(lifecycle.Verdict(random.IntN(3)), random.IntN(4) == 0)
			}
			require.False(t, w.unanswered && lifecycle.Available(w.Pod), "seed %d: in service on an old Ready", seed)
			for _, operation := range operations {
				if allowed, _ := operation.Allowed(w.Pod, 0, now); allowed {
					acted++
					require.False(t, w.open() || pods.Ready(w.Pod) || len(w.Finalizers) > 0 || lifecycle.Available(w.Pod), "seed %d: allowed in traffic: %v", seed, labelsOf(w.Pod))
				}
			}
		}
		for _, operation := range operations {
			w.write(operation.Finish(w.Pod), nil)
		}
		for range 6 {
			w.engine(lifecycle.Passed, false)
			w.kubelet()
			w.cooperator()
		}
		require.Equal(t, []string{"service-available"}, labelsOf(w.Pod), "seed %d", seed)
	}
	assert.Greater(t, acted, int(seeds)*5/4, "the schedules must reach operate")
}

func TestAnyLabelsComeToRestInOneWrite(t *testing.T) {
	prefixes := strings.Fields("operating operation-type undo-operation-type pre-check pre-checked preparing operate operated " +
		"done-operation-type post-check post-checked completing operation-permission")
	random := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		var labels []string
		for range random.IntN(12) {
			labels = append(labels, fmt.Sprintf("%s/%c=%c", prefixes[random.IntN(len(prefixes))], 'a'+random.IntN(2), 'a'+random.IntN(2)))
		}
		in := lifecycle.AdvanceInput{Now: now, Verdict: lifecycle.Verdict(random.IntN(2))}
		in.Pod = pod(strings.Join(labels, " ")).gate([]corev1.ConditionStatus{"", "True", "False"}[random.IntN(3)]).Pod
		first, err := lifecycle.Advance(in)
		require.NoError(t, err)
		in.Pod, in.Now = first.Pod, now.Add(lifecycle.KubeletTimeout/2)
		second, err := lifecycle.Advance(in)
		require.NoError(t, err)
		require.Equal(t, first.Pod.Labels, second.Pod.Labels, "from %v", labels)
	}
}

func TestAskingAboutAPodAllocatesNothing(t *testing.T) {
	idle, busy, update := pod(serving).Pod, pod(operating).Pod, lifecycle.Operation{ID: "a", Type: "update"}
	assert.Zero(t, testing.AllocsPerRun(10, func() {
		update.Allowed(busy, time.Second, now)
		lifecycle.WaitingAt(idle)
		lifecycle.PhaseOf(busy)
		_, _ = lifecycle.Advance(lifecycle.AdvanceInput{Pod: idle, Now: now})
	}))
}

func FuzzExpectations(f *testing.F) {
	f.Add(`{"expectedFinalizers":{"Service/shop/web":"f"},"x":1}`)
	f.Add(`null`)
	f.Fuzz(func(t *testing.T, text string) {
		got, err := lifecycle.Advance(lifecycle.AdvanceInput{Pod: pod("").expecting(text).Pod, Now: now, Services: []*corev1.Service{}})
		require.NoError(t, err)
		assert.Empty(t, lifecycle.AwaitedServices(got.Pod))
	})
}
