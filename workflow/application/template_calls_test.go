package application_test

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow/application"
)

func callingWorld(t *testing.T, caller plan.Caller) *world {
	return &world{t: t, Cluster: plantest.New(plantest.Options{Planners: []plan.Planner{newPlanner()}, Members: []string{"east", "west"}, Caller: caller})}
}

func answering(calls *int, answer func() (int, string)) plan.Caller {
	return plan.CallerFunc(func(context.Context, plan.Call) (plan.Answer, error) {
		*calls++
		status, body := answer()
		if status == 0 {
			return plan.Answer{}, errors.New(body)
		}
		return plan.Answer{StatusCode: status, Body: []byte(body)}, nil
	})
}

func TestATemplateCallsAServerOnce(t *testing.T) {
	requests := make(chan string, 10)
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		requests <- fmt.Sprintln(r.Method, r.URL, r.Header.Get("X-Team"), r.Header.Get("Authorization"), string(body))
		w.Header().Set("Location", "/7")
		w.WriteHeader(http.StatusCreated)
		fmt.Fprintf(w, `{"id": "7", "token": %q}`, password)
	}))
	defer server.Close()
	app := templated(
		`call: http.#HTTPPost & {$params: {url: "`+server.URL+`/hook?key=`+password+`", request: {body: "hello", header: "X-Team": "x", headersFromSecret: [{name: "Authorization", secret: "login", key: "p"}]}}}`,
		reads("gate", "gate"), waitsFor("open", "gate.$returns.err == _|_"),
		applies("a", "c", `k: "\(call.$returns.statusCode) \(json.Unmarshal(call.$returns.body).id) \(call.$returns.header.Location[0])"`))
	const want = "POST /hook?key=" + password + " x a hello\n"

	w := callingWorld(t, driver.HTTPCaller{Hosts: []string{"127.0.0.1"}}).then(secret("data: {p: YQ==}"), app)
	require.Equal(t, waiting, w.phase(), w.said())
	assert.Equal(t, []string{"WorkflowStepDefinition/own"}, w.holders())
	for _, record := range w.Steps {
		assert.NotContains(t, record.Step.Message, password)
	}
	w.Restart()
	assert.Equal(t, "c=[k:201 7 /7] gate=[]", w.then(configMap("gate", "", "")).workloads())
	require.Len(t, requests, 1)
	assert.Equal(t, want, <-requests)

	w.then(restart)
	assert.Len(t, requests, 1, "a fresh run calls again")

	t.Run("but not one that is not allowed", func(t *testing.T) {
		w := callingWorld(t, driver.HTTPCaller{Hosts: []string{"hooks.invalid"}}).after(time.Hour, secret("data: {p: YQ==}"), app)
		assert.Equal(t, waiting, w.phase())
		assert.Contains(t, w.app().Status.Workflow.Steps[0].Message, "add it to the allowed hosts")
		assert.Len(t, requests, 1)
		assert.Empty(t, w.after(time.Hour).written(plan.ReasonStatusChanged))
	})
}

func TestATemplateSendsAClientCertificate(t *testing.T) {
	server := httptest.NewUnstartedServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { fmt.Fprint(w, len(r.TLS.PeerCertificates)) }))
	server.TLS = &tls.Config{MinVersion: tls.VersionTLS12, ClientAuth: tls.RequestClientCert}
	server.StartTLS()
	defer server.Close()
	der, err := x509.MarshalPKCS8PrivateKey(server.TLS.Certificates[0].PrivateKey)
	require.NoError(t, err)
	cert := encoded(string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: server.Certificate().Raw})))
	key := encoded(string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
	app := templated(`call: http.#HTTPGet & {$params: {url: "`+server.URL+`", tls_config: secret: "login"}}`, applies("a", "c", "k: call.$returns.body"))

	tests := map[string]struct{ data, workloads, says string }{
		"the CA alone":        {"ca.crt: " + cert, "c=[k:0]", ""},
		"with a pair":         {fmt.Sprintf("ca.crt: %s, client.crt: %[1]s, client.key: %s", cert, key), "c=[k:1]", ""},
		"in base64 once more": {fmt.Sprintf("ca.crt: %s, client.crt: %[1]s, client.key: %s", encoded(cert), encoded(key)), "c=[k:1]", ""},
		"without its key":     {fmt.Sprintf("ca.crt: %s, client.crt: %[1]s", cert), "", "the client certificate and its key cannot be used"},
		"under other names":   {"tls.crt: " + cert, "", `there is no key "ca.crt" or "client.crt" or "client.key" in Secret shop/login`},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			w := callingWorld(t, driver.HTTPCaller{Hosts: []string{"127.0.0.1"}}).then(secret("data: {"+tc.data+"}"), app)
			assert.Equal(t, tc.workloads, w.workloads())
			assert.Contains(t, w.said(), tc.says)
		})
	}
}

func TestCallsThatGoWrong(t *testing.T) {
	call := func(url string) string {
		return templated(`call: op.#HTTPGet & {url: "`+url+`"}`, applies("a", "c", "k: call.response.body"))
	}
	tests := map[string]struct {
		url      string
		answer   func(call int) (int, string)
		calls    int
		want, is string
	}{
		"any status is an answer":  {answer: func(int) (int, string) { return 503, "busy" }, calls: 1, is: "c=[k:busy]"},
		"no answer is tried again": {answer: func(call int) (int, string) { return 200 * (call / 3), "late" }, calls: 3, is: "c=[k:late]"},
		"up to the step's limit":   {answer: func(int) (int, string) { return 0, "refused" }, calls: 11, want: "(FailedAfterRetries): call: refused"},
		"a large answer":           {answer: func(int) (int, string) { return 200, strings.Repeat("a", 129<<10) }, calls: 1, want: "larger than the 128 KiB"},
		"no scheme":                {url: "hooks.invalid/a", want: "the URL must start with http://"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var calls int
			if tc.url == "" {
				tc.url = "https://hooks.invalid"
			}
			w := callingWorld(t, answering(&calls, func() (int, string) { return tc.answer(calls) })).then(call(tc.url))
			assert.Equal(t, tc.calls, calls)
			assert.Equal(t, tc.is, w.workloads())
			assert.Contains(t, w.said(), tc.want)
		})
	}
	t.Run("with no caller it waits", func(t *testing.T) {
		w := callingWorld(t, nil).then(call("https://hooks.invalid"))
		assert.Equal(t, waiting, w.phase())
		assert.Contains(t, w.said(), "NoCaller")
	})
}

func TestMetricChecks(t *testing.T) {
	vector := func(values ...string) string {
		for i, value := range values {
			values[i] = `{"metric": {}, "value": [1, "` + value + `"]}`
		}
		return `{"status": "success", "data": {"resultType": "vector", "result": [` + strings.Join(values, ",") + "]}}"
	}
	always := func(body string) func(time.Duration) string { return func(time.Duration) string { return body } }
	tests := map[string]struct {
		condition string
		body      func(at time.Duration) string
		// The step ends in the minute that follows ends.
		ends time.Duration
		says string
	}{
		"passes":   {body: always(vector("0.99")), ends: 3 * time.Minute},
		"a scalar": {body: always(`{"data": {"resultType": "scalar", "result": [1, "1"]}}`), ends: 3 * time.Minute},
		"fails":    {body: always(vector("0.5")), ends: time.Minute, says: "(Action): the metric is 0.5, which does not meet the condition >= 0.95"},
		"NaN":      {body: always(vector("NaN")), ends: time.Minute, says: "the metric is NaN"},
		"a dip starts the time again": {ends: 5*time.Minute + 20*time.Second, body: func(at time.Duration) string {
			if at > 2*time.Minute && at < 2*time.Minute+20*time.Second {
				return vector("0.5")
			}
			return vector("1")
		}},
		"two series":    {body: always(vector("1", "1")), ends: 50 * time.Second, says: "must give one series, and gives 2"},
		"no comparison": {condition: "0.95", body: always(vector("1")), says: "condition must be a comparison"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var w *world
			var start time.Time
			w = callingWorld(t, plan.CallerFunc(func(_ context.Context, call plan.Call) (plan.Answer, error) {
				assert.Equal(t, "http://metrics.invalid/api/v1/query?query=up%7Ba%3D%22b%26c%22%7D", call.URL)
				return plan.Answer{StatusCode: http.StatusOK, Body: []byte(tc.body(w.Now().Sub(start)))}, nil
			}))
			start = w.Now()
			if tc.condition == "" {
				tc.condition = ">= 0.95"
			}
			w.then(templated(
				`check: metrics.#PromCheck & {$params: {query: "up{a=\"b&c\"}", metricEndpoint: "http://metrics.invalid/", condition: "`+tc.condition+`", duration: "3m", failDuration: "1m"}}`,
				"if check.$returns.failed {f: op.#Fail & {message: check.$returns.message}}", waitsFor("w", "check.$returns.result")))
			assert.Equal(t, tc.says == "", w.phase() == running, w.said())
			assert.Contains(t, w.said(), tc.says)
			assert.WithinRange(t, w.app().Status.Workflow.EndTime.Time, start.Add(tc.ends), start.Add(tc.ends+time.Minute))
		})
	}
}

// A call may be repeated until its answer is stored, and never after.
func TestExploreTemplateCalls(t *testing.T) {
	scenario := withCUE(t, templated(`call: op.#HTTPPost & {url: "https://hooks.invalid"}`, applies("a", "c", "k: call.response.body"), "gate: op.#Suspend"), resume)
	var calls int
	scenario.Options.Caller = answering(&calls, func() (int, string) { return http.StatusOK, "yes" })
	scenario.Watch = func(c *plantest.Cluster) exploretest.Check {
		stored := false
		return func(record plantest.Record) error {
			if record.Step.Reason == application.ReasonCalled && stored {
				return errors.New("a call was made again after its answer was stored")
			}
			if kept := plantest.Get(c, kube.SecretKind, "shop", "workflow-store-secrets"); kept != nil {
				stored = stored || strings.Contains(string(kept.Data["steps"]), "statusCode")
			}
			return nil
		}
	}
	exploretest.Run(t, scenario)
	assert.Positive(t, calls)
}
