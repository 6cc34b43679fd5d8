package main

import (
	"flag"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/client-go/rest"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/kubeplan/kubeplan/schedule/clusters"
)

func TestBadMemberFlags(t *testing.T) {
	folder := t.TempDir()
	empty := filepath.Join(folder, "empty")
	require.NoError(t, os.WriteFile(empty, nil, 0o600))
	tests := map[string]struct {
		args []string
		want string
	}{
		"no path":        {[]string{"--member", "east"}, "east=east.kubeconfig"},
		"no name":        {[]string{"--member", "=file"}, "east=east.kubeconfig"},
		"one name twice": {[]string{"--member", "east=a", "--member", "east=b"}, `"east" is given twice`},
		"a missing file": {[]string{"--member", "east=" + filepath.Join(folder, "missing")}, "no such file"},
		"an empty file":  {[]string{"--member", "east=" + empty}, "--member east=" + empty + ": invalid configuration"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			var members memberOptions
			flags := flag.NewFlagSet("manager", flag.ContinueOnError)
			flags.SetOutput(io.Discard)
			members.bind(flags)
			err := flags.Parse(tc.args)
			if err == nil {
				err = members.connect(nil, nil)
			}
			require.ErrorContains(t, err, tc.want)
		})
	}
}

func TestAskMember(t *testing.T) {
	tests := map[string]struct {
		version, readyz int
		want            clusters.HealthReport
	}{
		"ready":     {http.StatusOK, http.StatusOK, clusters.HealthReport{Ready: true, Version: "v1.34.1"}},
		"not ready": {http.StatusOK, http.StatusInternalServerError, clusters.HealthReport{Version: "v1.34.1"}},
		"no answer": {version: http.StatusBadGateway, readyz: http.StatusBadGateway},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, req *http.Request) {
				w.WriteHeader(map[string]int{"/version": tc.version, "/readyz": tc.readyz}[req.URL.Path])
				_, _ = io.WriteString(w, `{"gitVersion": "v1.34.1"}`)
			}))
			defer server.Close()
			member, err := cluster.New(&rest.Config{Host: server.URL})
			require.NoError(t, err)
			answer, err := askMember(t.Context(), member)
			assert.Equal(t, tc.want, answer)
			assert.Equal(t, tc.version != http.StatusOK, err != nil, "error: %v", err)
		})
	}
}
