package driver_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

func TestHTTPCaller(t *testing.T) {
	var requests atomic.Int32
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		requests.Add(1)
		switch r.URL.Path {
		case "/moved":
			w.Header().Set("Location", "/")
			w.WriteHeader(http.StatusTemporaryRedirect)
		case "/banner":
			conn, _, err := http.NewResponseController(w).Hijack()
			if assert.NoError(t, err) {
				_, _ = conn.Write([]byte("private-banner\r\n\r\n"))
				assert.NoError(t, conn.Close())
			}
		case "/trickle":
			w.(http.Flusher).Flush()
			<-r.Context().Done()
		default:
			_, _ = w.Write([]byte("12345"))
		}
	}))
	defer server.Close()
	host := strings.TrimPrefix(server.URL, "http://")

	tests := map[string]struct {
		caller   driver.HTTPCaller
		call     plan.Call
		status   int
		err      string
		requests int32
	}{
		"a listed host":               {caller: driver.HTTPCaller{Hosts: []string{"127.0.0.1"}, MaxBodyBytes: 5}, status: 200, requests: 1},
		"no host by default":          {err: "allowed hosts"},
		"a body past the limit":       {caller: driver.HTTPCaller{Hosts: []string{host}, MaxBodyBytes: 4}, err: "larger than 4 bytes", requests: 1},
		"no redirect":                 {caller: driver.HTTPCaller{Hosts: []string{host}}, call: plan.Call{URL: "/moved"}, status: 307, requests: 1},
		"no loopback by a wildcard":   {caller: driver.HTTPCaller{Hosts: []string{"*"}}, err: "without a wildcard"},
		"unless it is listed too":     {caller: driver.HTTPCaller{Hosts: []string{"*", host}}, status: 200, requests: 1},
		"no echo of another protocol": {caller: driver.HTTPCaller{Hosts: []string{host}}, call: plan.Call{URL: "/banner"}, err: "no valid HTTP answer", requests: 1},
		"a bundle of no use":          {caller: driver.HTTPCaller{Hosts: []string{host}}, call: plan.Call{CABundle: []byte("x")}, err: "CA bundle"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			requests.Store(0)
			tc.call.URL = server.URL + tc.call.URL
			answer, err := tc.caller.Call(t.Context(), tc.call)
			assert.Equal(t, tc.requests, requests.Load())
			assert.Equal(t, tc.status, answer.StatusCode)
			if tc.err == "" {
				require.NoError(t, err)
			} else {
				require.ErrorContains(t, err, tc.err)
				assert.NotContains(t, err.Error(), "private")
				assert.Equal(t, tc.requests == 0 && tc.call.CABundle == nil, errors.Is(err, plan.ErrNoCaller), "a refusal never approves")
			}
		})
	}
	t.Run("the timeout covers the body", func(t *testing.T) {
		_, err := driver.HTTPCaller{Hosts: []string{host}}.Call(t.Context(), plan.Call{URL: server.URL + "/trickle", Timeout: 100 * time.Millisecond})
		require.ErrorContains(t, err, "no answer within 100ms")
	})
}
