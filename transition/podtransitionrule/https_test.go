package podtransitionrule_test

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/x509"
	"encoding/base64"
	"encoding/pem"
	"fmt"
	"io"
	"log"
	"math/big"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/transition/podtransitionrule"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

func certificatePEM(der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: der}))
}

// strangersCA returns a certificate that has signed nothing.
func strangersCA(t *testing.T) string {
	public, private, err := ed25519.GenerateKey(rand.Reader)
	require.NoError(t, err)
	template := &x509.Certificate{SerialNumber: big.NewInt(1), IsCA: true, BasicConstraintsValid: true}
	der, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	return certificatePEM(der)
}

// serve starts an HTTPS server, and returns an object that calls it and a caller
// that may.
func serve(t *testing.T, handler http.HandlerFunc, policy kusion.FailurePolicyType) (*kusion.PodTransitionRule, driver.HTTPCaller) {
	server := httptest.NewUnstartedServer(handler)
	server.Config.ErrorLog = log.New(io.Discard, "", 0)
	server.StartTLS()
	t.Cleanup(server.Close)
	bundle := certificatePEM(server.Certificate().Raw)
	guard := object(t, "guard", `[{name: x}]`)
	guard.Spec.Rules[0].Webhook = &kusion.TransitionRuleWebhook{FailurePolicy: &policy, ClientConfig: kusion.ClientConfigBeta1{
		URL: server.URL + "/ask?token=hush", CABundle: bundle,
		Poll: &kusion.Poll{URL: server.URL + "/poll", CABundle: base64.StdEncoding.EncodeToString([]byte(bundle))},
	}}
	return guard, driver.HTTPCaller{Hosts: []string{server.Listener.Addr().String()}}
}

func calling(caller driver.HTTPCaller) plantest.Options {
	options := only(podtransitionrule.Planner{})
	options.Caller = caller
	return options
}

func TestOverHTTPS(t *testing.T) {
	say := func(status int, body string) http.HandlerFunc {
		return func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(status)
			fmt.Fprint(w, body)
		}
	}
	tests := map[string]struct {
		handler http.HandlerFunc
		change  func(*kusion.ClientConfigBeta1, *driver.HTTPCaller)
		// reason is empty for an approval. An error is approved under Ignore.
		reason  string
		isError bool
	}{
		"an approval": {handler: say(200, yes)},
		"a refusal":   {handler: say(200, no), reason: "busy"},
		"a 500":       {handler: say(500, yes), reason: "HTTP status 500", isError: true},
		"a web page":  {handler: say(200, "<html>"), reason: "not a JSON object", isError: true},
		"a huge body": {handler: say(200, yes+strings.Repeat(" ", 2<<20)), reason: "larger than 1048576 bytes", isError: true},
		"a hang": {
			handler: func(_ http.ResponseWriter, r *http.Request) {
				_, _ = io.Copy(io.Discard, r.Body) // Only then does the server notice that the client left.
				<-r.Context().Done()
			},
			change: func(_ *kusion.ClientConfigBeta1, c *driver.HTTPCaller) { c.Timeout = 100 * time.Millisecond },
			reason: "no answer within 100ms", isError: true,
		},
		"a wrong certificate": {
			handler: say(200, yes), change: func(c *kusion.ClientConfigBeta1, _ *driver.HTTPCaller) { c.CABundle = strangersCA(t) },
			reason: "certificate", isError: true,
		},
		"a certificate that the system does not know": {
			handler: say(200, yes), change: func(c *kusion.ClientConfigBeta1, _ *driver.HTTPCaller) { c.CABundle = "Cg==" },
			reason: "certificate", isError: true,
		},
		"a host that is not allowed": {
			handler: say(200, yes), change: func(_ *kusion.ClientConfigBeta1, c *driver.HTTPCaller) { c.Hosts = nil }, reason: "allowed hosts",
		},
	}
	for name, tc := range tests {
		for _, policy := range []kusion.FailurePolicyType{"", kusion.Fail, kusion.Ignore} {
			t.Run(fmt.Sprintf("%s under %q", name, policy), func(t *testing.T) {
				guard, caller := serve(t, tc.handler, policy)
				if policy == "" {
					guard.Spec.Rules[0].Webhook.FailurePolicy = nil
				}
				if tc.change != nil {
					tc.change(&guard.Spec.Rules[0].Webhook.ClientConfig, &caller)
				}
				f := load(t, calling(caller), guard, waiting(t, "a", epoch))
				report := f.run(0)

				ignored, said := tc.isError && policy == kusion.Ignore, ""
				require.Equal(t, tc.reason == "" || ignored, len(f.passed()) == 1)
				if ignored {
					require.Len(t, report.Warnings, 1)
					said = report.Warnings[0].Message
				} else if tc.reason != "" {
					said = f.guard().Status.Details[0].RejectInfo[0].Reason
				}
				assert.Contains(t, said, tc.reason)
				assert.NotContains(t, said, "hush")
			})
		}
	}
}

func TestRestartInTheMiddleOfAPoll(t *testing.T) {
	var asks, polls atomic.Int32
	guard, caller := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.Method == http.MethodPost && r.Header.Get("Content-Type") == "application/json":
			asks.Add(1)
			fmt.Fprint(w, task)
		case r.URL.Query().Get("task-id") == "t 1":
			fmt.Fprintf(w, `{"success":true,"finishedNames":["a"],"finished":%t}`, polls.Add(1) > 1)
		}
	}, kusion.Fail)
	first := load(t, calling(caller), guard, waiting(t, "a", epoch), waiting(t, "b", epoch))
	first.run(7 * time.Second)
	require.Equal(t, []string{"a"}, first.passed())

	options := calling(caller)
	options.Now = first.Now()
	second := load(t, options, first.Objects("")...)
	second.run(2 * time.Second)
	assert.Equal(t, []string{"a"}, second.passed(), "the next poll is not due yet")
	second.run(time.Second)
	assert.Equal(t, []string{"a", "b"}, second.passed())
	assert.Equal(t, [2]int32{1, 2}, [2]int32{asks.Load(), polls.Load()})
}
