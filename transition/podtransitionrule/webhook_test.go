package podtransitionrule_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	"github.com/kubeplan/kubeplan/types/kube"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	yes, no   = `{"success":true}`, `{"success":false,"message":"busy"}`
	task      = `{"success":true,"poll":true,"taskId":"t 1"}`
	down      = "" // No answer comes.
	pollsEach = `poll: {url: "http://127.0.0.1/poll?v=1", timeoutSeconds: 12}`
)

func hook(name, policy, poll string) string {
	return fmt.Sprintf(`{name: %s, webhook: {failurePolicy: %s, clientConfig: {url: "http://127.0.0.1/%[1]s", %[3]s}}}`, name, policy, poll)
}

// script answers calls in turn, repeats its last answer, and logs each call as its
// second and then its path, with the pods of a POST.
type script struct {
	answers []string
	log     []string
	now     func() time.Time
}

func (s *script) Call(_ context.Context, call plan.Call) (plan.Answer, error) {
	line := fmt.Sprintf("%.0f %s", s.now().Sub(epoch).Seconds(), strings.TrimPrefix(call.URL, "http://127.0.0.1/"))
	var request kusion.WebhookRequest
	if call.Method == "POST" && json.Unmarshal(call.Body, &request) == nil {
		for _, resource := range request.Resources {
			line += " " + resource.Name
		}
	}
	answer := s.answers[min(len(s.log), len(s.answers)-1)]
	if s.log = append(s.log, line); answer == down {
		return plan.Answer{}, errors.New("connection refused")
	}
	return plan.Answer{StatusCode: 200, Body: []byte(answer)}, nil
}

// scripted has the pods a and b waiting under the rules.
func scripted(t testing.TB, rules string, answers ...string) (fixture, *script) {
	options, s := only(podtransitionrule.Planner{}), &script{answers: answers}
	options.Caller = s
	f := load(t, options, object(t, "guard", "["+rules+"]"), waiting(t, "a", epoch), waiting(t, "b", epoch))
	s.now = f.Now
	return f, s
}

func TestWebhookProtocol(t *testing.T) {
	const poll = "poll?v=1&task-id=t+1"
	strict, lax := hook("x", "null", pollsEach), hook("x", "Ignore", pollsEach)
	tests := map[string]struct {
		rules   string
		answers []string
		// Both are as they stand after 17 seconds.
		calls  []string
		passed string
	}{
		"approval":                 {strict, []string{`{"success":true,"finishedNames":["a"]}`}, []string{"0 x a b"}, "a b"},
		"with a byte order mark":   {strict, []string{"\uFEFF" + yes}, []string{"0 x a b"}, "a b"},
		"a refusal is not ignored": {lax, []string{no}, []string{"0 x a b", "5 x a b", "10 x a b", "15 x a b"}, ""},
		"partial approval": {
			strict, []string{`{"success":false,"poll":true,"taskId":"t","finishedNames":["a","stranger"]}`, yes}, []string{"0 x a b", "5 x b"}, "a b",
		},
		"an error by default":       {strict, []string{down, "null", `{"success":"yes"}`, no}, []string{"0 x a b", "5 x a b", "10 x a b", "15 x a b"}, ""},
		"an error under Ignore":     {lax, []string{down}, []string{"0 x a b"}, "a b"},
		"polling with no ID":        {lax, []string{`{"success":true,"poll":true}`}, []string{"0 x a b"}, "a b"},
		"polling with no poll":      {hook("x", "Fail", ""), []string{task, yes}, []string{"0 x a b", "5 x a b"}, "a b"},
		"a task finishes":           {strict, []string{task, `{"finished":true}`, `{"success":true,"finished":true}`}, []string{"0 x a b", "5 " + poll, "10 " + poll}, "a b"},
		"names add up over polls":   {strict, []string{task, `{"finishedNames":["a"]}`, `{"finishedNames":["b"]}`}, []string{"0 x a b", "5 " + poll, "10 " + poll}, "a b"},
		"a task is stopped":         {strict, []string{task, `{"stop":true,"finishedNames":["a"]}`, no}, []string{"0 x a b", "5 " + poll, "10 x b", "15 x b"}, "a"},
		"a task times out":          {lax, []string{task, down, no}, []string{"0 x a b", "5 " + poll, "10 " + poll, "17 x a b"}, ""},
		"on an error, under Ignore": {lax, []string{task, down}, []string{"0 x a b", "5 " + poll, "10 " + poll}, "a b"},
		"on an error, by default":   {strict, []string{task, down}, []string{"0 x a b", "5 " + poll, "10 " + poll, "17 x a b"}, ""},
		"a message is not an error": {lax, []string{task, `{"message":"call failed: no"}`}, []string{"0 x a b", "5 " + poll, "10 " + poll, "17 x a b"}, ""},
		"the older spelling": {
			hook("x", "Fail", `poll: {url: "http://127.0.0.1/poll", rawQueryKey: id, intervalSeconds: 9}`),
			[]string{`{"success":true,"async":true,"traceId":"a&b","finishedNames":["b"]}`, no}, []string{"0 x a b", "9 poll?id=a%26b"}, "b",
		},
		"rules are asked in turn": {
			strict + "," + hook("z", "Fail", ""), []string{`{"finishedNames":["b"]}`, yes}, []string{"0 x a b", "0 z b", "5 x a", "5 z a"}, "a b",
		},
		"only pods with a slot are asked about": {strict + ",{name: one, availablePolicy: {maxUnavailableValue: 1}}", []string{yes}, []string{"0 x a"}, "a"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			f, s := scripted(t, tc.rules, tc.answers...)
			f.run(17 * time.Second)
			assert.Equal(t, tc.calls, s.log)
			assert.Equal(t, tc.passed, strings.Join(f.passed(), " "))
		})
	}
}

func TestEqualTaskIDsOfTwoRulesDoNotCollide(t *testing.T) {
	filtered := func(name, pod string) string {
		return strings.Replace(hook(name, "Fail", pollsEach), "{", "{filter: {labelSelector: {matchLabels: {is: "+pod+"}}}, ", 1)
	}
	f, _ := scripted(t, filtered("x", "a")+","+filtered("z", "b"), task, task, `{"success":true,"finished":true}`, no)
	for _, name := range []string{"a", "b"} {
		f.edit(name, func(pod *corev1.Pod) { pod.Labels["is"] = name })
	}
	f.run(5 * time.Second)
	assert.Equal(t, []string{"a"}, f.passed())
}

func TestTaskState(t *testing.T) {
	f, s := scripted(t, hook("x", "Fail", pollsEach), task, `{"message":"half way","finishedNames":["a"]}`, no)
	f.run(5 * time.Second)
	state, err := json.Marshal(f.guard().Status.RuleStates)
	require.NoError(t, err)
	assert.JSONEq(t, `[{"name":"x","webhookStatus":{"taskStates":[{"taskId":"t 1","processing":["b"],"approved":["a"],
		"beginTime":"2026-01-01T00:00:00Z","lastTime":"2026-01-01T00:00:05Z","message":"half way"}]}}]`, string(state))

	f.run(time.Second)
	for _, name := range []string{"a", "b"} {
		f.edit(name, func(pod *corev1.Pod) { pod.Labels = waiting(t, name, f.Now()).Labels })
	}
	f.run(0)
	assert.Empty(t, f.passed(), "a later wait inherits no approval")
	assert.Empty(t, f.guard().Status.RuleStates[0].WebhookStatus.TaskStates)
	assert.Equal(t, "6 x a b", s.log[len(s.log)-1])

	report := f.run(5 * time.Minute)
	assert.Len(t, f.guard().Status.RuleStates[0].WebhookStatus.History, 20)
	assert.Contains(t, f.pod("a").Annotations[note], "busy")
	for _, record := range report.Steps {
		require.NotEqual(t, kube.PodKind.GVK, record.Step.Ref.GVK, "asking again must not rewrite pods")
	}

	require.NoError(t, f.Delete(f.pod("a"), f.pod("b")))
	f.run(10 * time.Minute)
	assert.Empty(t, f.guard().Status.RuleStates)
}

func TestLateAnswersAreDropped(t *testing.T) {
	tests := map[string]struct {
		meanwhile func(fixture)
		asksAgain bool
	}{
		"nothing changed": {func(fixture) {}, false},
		"the pod began again": {func(f fixture) {
			f.edit("a", func(pod *corev1.Pod) { pod.Labels = waiting(t, "a", epoch.Add(time.Millisecond)).Labels })
		}, true},
		"the spec changed": {func(f fixture) {
			require.NoError(t, plantest.Edit(f.Cluster, kusion.PodTransitionRuleKind, namespace, "guard", func(r *kusion.PodTransitionRule) {
				r.Spec.Rules[0].Webhook.ClientConfig.URL += "/v2"
			}))
		}, true},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			f := load(t, only(podtransitionrule.Planner{}), object(t, "guard", "["+hook("x", "Ignore", "")+"]"), waiting(t, "a", epoch))
			report := f.run(time.Hour)
			require.Empty(t, f.passed(), "with no caller there is no approval")
			require.Len(t, report.Waiting, 2)

			req := request(f.Now())
			p, err := podtransitionrule.Planner{}.Plan(t.Context(), f, req)
			require.NoError(t, err)
			tc.meanwhile(f)
			req.Previous = []plan.Result{{Step: p.Steps[0], Outcome: plan.Done, Answer: plan.Answer{StatusCode: 204, Body: []byte(yes)}}}
			p, err = podtransitionrule.Planner{}.Plan(t.Context(), f, req)
			require.NoError(t, err)
			assert.Equal(t, tc.asksAgain, p.Steps[len(p.Steps)-1].Verb == plan.Invoke)
		})
	}
}

func TestRequestBody(t *testing.T) {
	want := map[string]string{
		"metadata.name":                "a",
		"metadata.labels['app']":       "web",
		"metadata.annotations['none']": "",
		"metadata.annotations":         "a=\"1\\n\"\nb=\"\"",
		"spec.readinessGates":          `[{"conditionType":"pod.kusionstack.io/service-ready"}]`,
		"spec.priority":                "7",
		"spec.affinity.nodeAffinity":   "",
		"metadata.name.deeper":         "",
	}
	guard := object(t, "guard", `[{name: x, stage: PreCheck, webhook: {clientConfig: {url: "http://127.0.0.1"}, parameters: [{key: blank}, {key: team, value: pay}]}}]`)
	for path := range want {
		webhook := guard.Spec.Rules[0].Webhook
		webhook.Parameters = append(webhook.Parameters, kusion.Parameter{Key: path, ValueFrom: &kusion.ParameterSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: path}}})
	}
	want["blank"], want["team"] = "", "pay"
	pod, priority := waiting(t, "a", epoch), int32(7)
	pod.Annotations, pod.Spec.Priority = map[string]string{"b": "", "a": "1\n"}, &priority

	p, err := podtransitionrule.Planner{}.Plan(t.Context(), snapshot{objects: map[string][]plan.Object{"PodTransitionRule": {guard}, "Pod": {pod}}}, request(epoch))
	require.NoError(t, err)
	call := p.Steps[len(p.Steps)-1].Call
	var got kusion.WebhookRequest
	require.NoError(t, json.Unmarshal(call.Body, &got))
	assert.Regexp(t, `^[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}$`, got.TraceId)
	assert.Equal(t, kusion.WebhookRequest{
		TraceId: got.TraceId, RuleName: "x", Stage: guard.Spec.Rules[0].Stage,
		Resources: []kusion.ResourceParameter{{ApiVersion: "core/v1", Kind: "Pod", Name: "a", Parameters: want}},
	}, got)
	assert.Equal(t, 30*time.Second, call.Timeout)
}

func FuzzAnswers(f *testing.F) {
	f.Add(task, `{"stop":true,"finishedNames":["a","a",""]}`)
	f.Add(`{"success":true,"async":true,"traceId":"x","finishedNames":["a","b"]}`, "[]")
	f.Fuzz(func(t *testing.T, first, second string) {
		cluster, s := scripted(t, hook("x", "Fail", pollsEach), first, second)
		cluster.run(20 * time.Second)
		assert.LessOrEqual(t, len(s.log), 5, "at most one call in five seconds")
	})
}
