package driver

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/netip"
	"net/url"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/kubeplan/kubeplan/plan"
)

const (
	defaultCallTimeout = 30 * time.Second
	defaultMaxBody     = 1 << 20
	maxHeaderBytes     = 64 << 10
)

// HTTPCaller is a [plan.Caller] that makes calls over the network. It always verifies
// TLS, follows no redirect, uses no proxy, and keeps no connection open.
//
// Whoever can write an object with a webhook in it chooses the URL, so only the listed
// hosts are called. A call to another is not made, and no failure policy turns that
// into an approval.
type HTTPCaller struct {
	// Hosts lists what may be called: "host" for any port, "host:port", "*.domain" for
	// any name below a domain, or "*" for everything. Names are compared as written in
	// the URL, ignoring case. A wildcard never reaches a loopback or link-local address,
	// since users may control what a name resolves to; list such a host exactly.
	Hosts []string
	// Timeout bounds each whole exchange, unless the call asks for less. It defaults
	// to 30 seconds.
	Timeout time.Duration
	// MaxBodyBytes bounds an answer. It defaults to 1 MiB.
	MaxBodyBytes int64
}

// Call implements [plan.Caller]. Its errors name the host and no more of the URL,
// which may hold a token.
func (h HTTPCaller) Call(ctx context.Context, call plan.Call) (plan.Answer, error) {
	timeout := cmp.Or(h.Timeout, defaultCallTimeout)
	if call.Timeout > 0 {
		timeout = min(timeout, call.Timeout)
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fmt.Errorf("no answer within %s", timeout))
	defer cancel()

	req, err := http.NewRequestWithContext(ctx, call.Method, call.URL, bytes.NewReader(call.Body))
	if err != nil {
		return plan.Answer{}, fmt.Errorf("make the request: %w", withoutURL(err))
	}
	matching := slices.DeleteFunc(slices.Clone(h.Hosts), func(pattern string) bool { return !matchesHost(pattern, req.URL) })
	if len(matching) == 0 {
		return plan.Answer{}, fmt.Errorf("%w for %s: add it to the allowed hosts", plan.ErrNoCaller, req.URL.Host)
	}
	if len(call.Body) > 0 {
		req.Header.Set("Content-Type", "application/json")
	}
	for name, value := range call.Header {
		req.Header.Set(name, value)
	}
	var dialer net.Dialer
	if !slices.ContainsFunc(matching, func(pattern string) bool { return !strings.Contains(pattern, "*") }) {
		dialer.Control = refuseLocal
	}
	answer, err := h.exchange(req, call, dialer)
	if err != nil {
		return plan.Answer{}, fmt.Errorf("%s %s: %w", req.Method, req.URL.Host, cmp.Or(context.Cause(ctx), err))
	}
	return answer, nil
}

func tlsConfig(call plan.Call) (*tls.Config, error) {
	config := &tls.Config{MinVersion: tls.VersionTLS12}
	if len(call.CABundle) > 0 {
		config.RootCAs = x509.NewCertPool()
		if !config.RootCAs.AppendCertsFromPEM(call.CABundle) {
			return nil, errors.New("the CA bundle holds no certificate that can be read")
		}
	}
	if len(call.ClientCert)+len(call.ClientKey) > 0 {
		pair, err := tls.X509KeyPair(call.ClientCert, call.ClientKey)
		if err != nil {
			return nil, fmt.Errorf("the client certificate and its key cannot be used: %w", err)
		}
		config.Certificates = []tls.Certificate{pair}
	}
	return config, nil
}

func (h HTTPCaller) exchange(req *http.Request, call plan.Call, dialer net.Dialer) (plan.Answer, error) {
	config, err := tlsConfig(call)
	if err != nil {
		return plan.Answer{}, err
	}
	transport := &http.Transport{DialContext: dialer.DialContext, TLSClientConfig: config, DisableKeepAlives: true, MaxResponseHeaderBytes: maxHeaderBytes}
	// This also ends a handshake that outlives its request.
	defer transport.CloseIdleConnections()
	client := http.Client{Transport: transport, CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}
	resp, err := client.Do(req)
	if err != nil {
		return plan.Answer{}, withoutAnswer(withoutURL(err))
	}
	defer resp.Body.Close()
	limit := cmp.Or(h.MaxBodyBytes, defaultMaxBody)
	body, err := io.ReadAll(http.MaxBytesReader(nil, resp.Body, limit))
	if tooLarge := new(http.MaxBytesError); errors.As(err, &tooLarge) {
		err = fmt.Errorf("the answer is larger than %d bytes", limit)
	} else if err != nil {
		err = withoutAnswer(err)
	}
	return plan.Answer{StatusCode: resp.StatusCode, Header: resp.Header, Body: body}, err
}

// refuseLocal keeps a call from the controller's own ports and from a cloud's metadata service.
func refuseLocal(_, address string, _ syscall.RawConn) error {
	resolved, err := netip.ParseAddrPort(address)
	ip := resolved.Addr().Unmap()
	if err != nil || !ip.IsGlobalUnicast() {
		return fmt.Errorf("%w for a loopback or link-local address: list the host without a wildcard", plan.ErrNoCaller)
	}
	return nil
}

// withoutAnswer keeps the errors of the connection. The others may quote what the server
// sent, and an error ends up in a status that whoever chose the URL can read.
func withoutAnswer(err error) error {
	var network *net.OpError
	var certificate *tls.CertificateVerificationError
	switch {
	case errors.As(err, &network):
		return network
	case errors.As(err, &certificate):
		return certificate
	case errors.Is(err, http.ErrSchemeMismatch):
		return http.ErrSchemeMismatch
	case errors.Is(err, io.EOF), errors.Is(err, io.ErrUnexpectedEOF):
		return errors.New("the server closed the connection")
	}
	return errors.New("no valid HTTP answer came; check the URL's scheme and port")
}

func withoutURL(err error) error {
	if wrapped := new(url.Error); errors.As(err, &wrapped) {
		return wrapped.Err
	}
	return err
}

func matchesHost(pattern string, address *url.URL) bool {
	host, port, err := net.SplitHostPort(pattern)
	if err != nil {
		host, port = strings.Trim(pattern, "[]"), ""
	}
	schemePort := "443"
	if address.Scheme == "http" {
		schemePort = "80"
	}
	if port != "" && port != cmp.Or(address.Port(), schemePort) {
		return false
	}
	host, name := strings.ToLower(host), strings.ToLower(address.Hostname())
	return host == "*" || host != "" && host == name || strings.HasPrefix(host, "*.") && strings.HasSuffix(name, host[1:])
}
