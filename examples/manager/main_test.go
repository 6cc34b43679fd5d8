package main

import (
	"flag"
	"fmt"
	"io"
	"net"
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/controller-runtime/pkg/webhook"
)

func TestBadFlags(t *testing.T) {
	for want, o := range map[string]options{
		"choose from": {planners: "collaset,nope"}, "crds or rbac": {print: "all"}, "needs --image": {print: "install"},
		"need --print install": {install: installOptions{image: "manager"}}, "no namespace's name": {print: "rbac", namespace: "Ops"},
		"need --webhooks": {print: "install", install: installOptions{image: "manager"}, podHook: true},
	} {
		assert.ErrorContains(t, run(t.Context(), o, io.Discard), want)
	}
}

func TestAddresses(t *testing.T) {
	parse := func(args ...string) (o options, err error) {
		flags := flag.NewFlagSet("manager", flag.ContinueOnError)
		flags.SetOutput(io.Discard)
		o.bind(flags)
		err = flags.Parse(args)
		return o, err
	}
	o, err := parse("--webhook-bind-address", "[::1]:8443")
	require.NoError(t, err)
	assert.Equal(t, []string{"127.0.0.1:8080", "127.0.0.1:8081"}, []string{o.metrics, o.probes})
	assert.Equal(t, webhook.Options{Host: "::1", Port: 8443}, o.webhook.server)
	for _, address := range []string{"9443", "localhost", ":0", ":70000"} {
		_, err := parse("--webhook-bind-address", address)
		assert.ErrorContains(t, err, "a host and a port", address)
	}
}

func freeAddress(t testing.TB) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer listener.Close()
	return listener.Addr().String()
}

func fetch(t require.TestingT, address, path string) string {
	response, err := http.Get(fmt.Sprint("http://", address, path))
	require.NoError(t, err)
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	require.NoError(t, err)
	return string(body)
}
