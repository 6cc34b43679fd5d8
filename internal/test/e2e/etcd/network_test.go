package etcd_test

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

const maxMembers = 5

// network stands in for the pod network and cluster DNS. Each member has an address of its
// own on loopback. etcd sees only addresses, and the operator only names.
type network struct {
	// addresses holds each pod's, by its name.
	addresses            map[string]string
	toAddresses, toNames *strings.Replacer
}

func newNetwork(t *testing.T, clusters ...string) *network {
	n := &network{addresses: map[string]string{}}
	subnet := fmt.Sprintf("127.%d.%d.", 100+rand.IntN(100), rand.IntN(250))
	var forth, back []string
	for _, cluster := range clusters {
		for ordinal := range maxMembers {
			pod, address := fmt.Sprint(cluster, "-", ordinal), fmt.Sprint(subnet, 1+len(n.addresses))
			// Nothing but this test's members may ever answer there.
			for _, port := range []string{":2379", ":2380"} {
				listener, err := net.Listen("tcp", address+port)
				require.NoError(t, err)
				require.NoError(t, listener.Close())
			}
			n.addresses[pod] = address
			name := pod + "." + cluster + "." + namespace + ".svc"
			forth, back = append(forth, name+":", address+":"), append(back, address+":", name+":")
		}
	}
	n.toAddresses, n.toNames = strings.NewReplacer(forth...), strings.NewReplacer(back...)
	return n
}

// direct uses no proxy, and no connection to a process that has since stopped.
var direct = &http.Client{Transport: &http.Transport{DisableKeepAlives: true}, Timeout: 30 * time.Second}

// ServeHTTP is the operator's HTTP proxy.
func (n *network) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	address := n.toAddresses.Replace(r.URL.Host)
	if !strings.HasPrefix(address, "127.") {
		http.Error(w, "no such host", http.StatusBadGateway)
		return
	}
	request, _ := io.ReadAll(r.Body) // etcd refuses one that is cut short.
	status, reply, err := send(r.Context(), r.Method, "http://"+address+r.URL.Path, []byte(n.toAddresses.Replace(string(request))))
	if err != nil {
		http.Error(w, err.Error(), http.StatusBadGateway)
		return
	}
	w.WriteHeader(status)
	_, _ = n.toNames.WriteString(w, string(reply)) // The operator may have been killed.
}

func send(ctx context.Context, method, url string, body []byte) (status int, reply []byte, err error) {
	request, err := http.NewRequestWithContext(ctx, method, url, bytes.NewReader(body))
	if err != nil {
		return 0, nil, err
	}
	response, err := direct.Do(request)
	if err != nil {
		return 0, nil, err
	}
	defer response.Body.Close()
	reply, err = io.ReadAll(response.Body)
	return response.StatusCode, reply, err
}

// reply has the fields of etcd's replies that the tests read.
type reply struct {
	Header struct {
		ID string `json:"member_id"`
	}
	Leader  string
	Members []struct {
		ID, Name  string
		IsLearner bool
	}
	KVs []struct{ Key, Value []byte }
}

// call posts to one member's JSON gateway.
func (n *network) call(ctx context.Context, pod, path, body string) (r reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, 5*time.Second)
	defer cancel()
	status, text, err := send(ctx, http.MethodPost, "http://"+n.addresses[pod]+":2379/v3/"+path, []byte(body))
	if err != nil {
		return r, err
	}
	if status != http.StatusOK {
		return r, fmt.Errorf("%s of %s: %s", path, pod, text)
	}
	err = json.Unmarshal(text, &r)
	return r, err
}
