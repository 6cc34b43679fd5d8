package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"time"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

// The planner asks each pod for its report, and sends each action to the leader's pod.
var (
	reports    = plan.NewProbe[report]("status").Within(2 * time.Second)
	addLearner = plan.NewAction[member]("add-learner")
	promote    = plan.NewAction[member]("promote")
	remove     = plan.NewAction[member]("remove")
	handOver   = plan.NewAction[transfer]("hand-over")
)

// report is what one member says. Only the leader's lists the members.
type report struct {
	Header struct {
		ID uint64 `json:"member_id,string"`
	} `json:"header"`
	Leader  uint64   `json:"leader,string"`
	Term    uint64   `json:"raftTerm,string"`
	Version string   `json:"version"`
	Members []member `json:"members"`
}

type member struct {
	ID       uint64   `json:"ID,string,omitempty"`
	PeerURLs []string `json:"peerURLs,omitempty"`
	Learner  bool     `json:"isLearner,omitempty"`
}

type transfer struct {
	To uint64 `json:"targetID,string"`
}

// gateway serves the probe and the actions over etcd's JSON gateway.
func gateway() driver.Options {
	return driver.Options{
		Probes: []plan.Prober{reports.By(func(ctx context.Context, pod plan.Ref) (r report, err error) {
			if err := post(ctx, pod, "maintenance/status", struct{}{}, &r); err != nil || r.Leader != r.Header.ID {
				return r, err
			}
			err = post(ctx, pod, "cluster/member/list", struct{}{}, &r)
			return r, err
		})},
		Actions: []plan.Actor{
			postTo(addLearner, "cluster/member/add"), postTo(promote, "cluster/member/promote"),
			postTo(remove, "cluster/member/remove"), postTo(handOver, "maintenance/transfer-leadership"),
		},
	}
}

func postTo[T any](action plan.Action[T], path string) plan.Actor {
	return action.By(func(ctx context.Context, pod plan.Ref, request T) error {
		return post(ctx, pod, path, request, &struct{}{})
	})
}

func post[Request, Reply any](ctx context.Context, pod plan.Ref, path string, request Request, reply *Reply) error {
	body, err := json.Marshal(request)
	if err != nil {
		return err
	}
	req, err := http.NewRequestWithContext(ctx, http.MethodPost, urlOf(pod.Namespace, pod.Name, clientPort)+"/v3/"+path, bytes.NewReader(body))
	if err != nil {
		return err
	}
	response, err := http.DefaultClient.Do(req)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		text, _ := io.ReadAll(io.LimitReader(response.Body, 200)) // The status alone will do.
		return fmt.Errorf("%s: %s: %s", req.URL, response.Status, text)
	}
	return json.NewDecoder(io.LimitReader(response.Body, 1<<20)).Decode(reply)
}
