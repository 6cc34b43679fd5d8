package application

import (
	"cmp"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/render"
)

// callOperations are those of vela/http and vela/metrics. A URL may hold a token, so
// messages name only its host.
type callOperations struct{ *templateRun }

// refusedCallPause is the time between two tries at a host that is not allowed.
const refusedCallPause = time.Minute

// ask has a call made, for an operation that has no answer on record. meanwhile may be empty.
func (t callOperations) ask(op *render.Operation, call plan.Call, meanwhile string) outcome {
	address, err := url.Parse(call.URL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return faulty(op, "the URL must start with http:// or https:// and a host")
	}
	call.ID = callID(t.call.Entry.ID, op.Path)
	for _, previous := range t.deployer.previous {
		if previous.Step.Call == nil || previous.Step.Call.ID != call.ID || previous.Err == nil {
			continue
		}
		if !errors.Is(previous.Err, plan.ErrNoCaller) {
			return stopped(workflow.Retry("%s: %v", op.Path, previous.Err))
		}
		refused := workflow.StepResult{Phase: workflow.PhaseRunning, Reason: plan.ReasonNoCaller, Message: fmt.Sprintf("%s: %v", op.Path, previous.Err)}
		refused.Plan.WakeBy(t.call.Now.Add(refusedCallPause))
		return stopped(refused)
	}
	step := plan.Step{Verb: plan.Invoke, Ref: t.view.ref, Lane: call.ID, Call: &call}
	t.deployer.calls = append(t.deployer.calls, step.Because(ReasonCalled, "%s %s for %s", call.Method, address.Host, t.call.actor))
	result := workflow.Wait("%s", cmp.Or(meanwhile, fmt.Sprintf("%s: no answer has come from %s yet", op.Path, address.Host)))
	if entry := t.call.Entry; entry.Reason == plan.ReasonNoCaller {
		// A status that changed with each try would wake the next.
		result.Reason, result.Message = entry.Reason, entry.Message
	}
	return stopped(result).interrupting()
}

type httpParams struct {
	Method  string `json:"method"`
	URL     string `json:"url"`
	Request struct {
		Timeout           string            `json:"timeout"`
		Body              string            `json:"body"`
		Header            map[string]string `json:"header"`
		HeadersFromSecret []struct {
			Name   string `json:"name"`
			Secret string `json:"secret"`
			Key    string `json:"key"`
		} `json:"headersFromSecret"`
	} `json:"request"`
	TLS *struct {
		Secret    string `json:"secret"`
		Namespace string `json:"namespace"`
	} `json:"tls_config"`
}

func (t callOperations) http(op *render.Operation, params httpParams) (outcome, error) {
	if given, answered := t.journal.Answers[op.Path.String()]; answered {
		t.setNote(op, note{Done: true})
		return responseOf(op, given), nil
	}
	timeout, fault := durationOf(op, "request.timeout", params.Request.Timeout, 0)
	if fault.stop != nil {
		return fault, nil
	}
	call := plan.Call{Method: params.Method, URL: params.URL, Header: params.Request.Header, Body: []byte(params.Request.Body), Timeout: timeout}
	for _, header := range params.Request.HeadersFromSecret {
		data, stop, err := t.secretData("", header.Secret, header.Key)
		if err != nil || stop != nil {
			return outcome{stop: stop}, err
		}
		put(&call.Header, header.Name, strings.TrimSpace(string(data[header.Key])))
	}
	if config := params.TLS; config != nil {
		data, stop, err := t.secretData(config.Namespace, config.Secret, keyCA, keyClientCert, keyClientKey)
		if err != nil || stop != nil {
			return outcome{stop: stop}, err
		}
		call.CABundle, call.ClientCert, call.ClientKey = pemOf(data[keyCA]), pemOf(data[keyClientCert]), pemOf(data[keyClientKey])
	}
	return t.ask(op, call, ""), nil
}

// The keys of the Secret that tls_config names.
const (
	keyCA         = "ca.crt"
	keyClientCert = "client.crt"
	keyClientKey  = "client.key"
)

// pemOf also takes PEM that is in base64 once more, as KubeVela has long asked for. PEM itself is no base64.
func pemOf(value []byte) []byte {
	if decoded, err := base64.StdEncoding.DecodeString(string(value)); err == nil && len(decoded) > 0 {
		return decoded
	}
	return value
}

// secretData returns the data of a Secret that has at least one of the keys.
func (t callOperations) secretData(namespace, name string, keys ...string) (map[string][]byte, *workflow.StepResult, error) {
	ref := kube.SecretKind.Ref(cmp.Or(namespace, t.view.app.Namespace), name)
	if refused, err := t.view.checkReach(ref); err != nil || refused != nil {
		return nil, refused, err
	}
	secret, found, err := kube.SecretKind.GetFresh(t.view.ctx, t.view.reader, ref.Namespace, ref.Name)
	if err != nil || !found || !slices.ContainsFunc(keys, func(key string) bool { return secret.Data[key] != nil }) {
		return nil, ptr.To(workflow.Retry(`there is no key "%s" in %s`, strings.Join(keys, `" or "`), ref).WaitingOn(ref)), err
	}
	return secret.Data, nil, nil
}

func responseOf(op *render.Operation, given answer) outcome {
	if given.TooLarge {
		return faulty(op, "the answer, with status %d, is larger than the %d KiB that can be kept", given.StatusCode, maxAnswer>>10)
	}
	header := map[string]any{}
	for name, values := range given.Header {
		texts := make([]any, len(values))
		for i, value := range values {
			texts[i] = strings.ToValidUTF8(value, "\uFFFD")
		}
		header[name] = texts
	}
	return outcome{returns: map[string]any{"statusCode": int64(given.StatusCode), "body": strings.ToValidUTF8(string(given.Body), "\uFFFD"), "header": header}}
}

const (
	defaultMetricEndpoint = "http://prometheus-server.o11y-system.svc:9090"
	defaultPassAfter      = 5 * time.Minute
	defaultFailAfter      = 2 * time.Minute
	// sampleInterval is the time between two queries for a metric.
	sampleInterval = 15 * time.Second
	statusOK       = 200
)

type metricParams struct {
	Query        string `json:"query"`
	Condition    string `json:"condition"`
	Endpoint     string `json:"metricEndpoint"`
	Duration     string `json:"duration"`
	FailDuration string `json:"failDuration"`
}

// checkMetric samples a metric until it has met its condition, or missed it, for long enough.
func (t callOperations) checkMetric(op *render.Operation, params metricParams) (outcome, error) {
	passAfter, badPass := durationOf(op, "duration", params.Duration, defaultPassAfter)
	failAfter, badFail := durationOf(op, "failDuration", params.FailDuration, defaultFailAfter)
	if stop := cmp.Or(badPass.stop, badFail.stop); stop != nil {
		return outcome{stop: stop}, nil
	}
	if fault := t.takeSample(op, params.Condition); fault.stop != nil {
		return fault, nil
	}
	n, message := t.note(op), ""
	if n.Since != nil {
		needed, verb := failAfter, "does not meet"
		if n.Holds {
			needed, verb = passAfter, "meets"
		}
		left := needed - time.Duration(n.Asked-*n.Since)*time.Second
		message = fmt.Sprintf("the metric is %s, which %s the condition %s", n.Value, verb, params.Condition)
		next := t.when(n.Asked, min(sampleInterval, max(left, time.Second)))
		if left <= 0 || t.call.Now.Before(next) {
			if left > 0 {
				t.wakeAt = next
			}
			return outcome{returns: map[string]any{"result": left <= 0 && n.Holds, "failed": left <= 0 && !n.Holds, "message": message}}, nil
		}
	}
	address := strings.TrimSuffix(cmp.Or(params.Endpoint, defaultMetricEndpoint), "/") + "/api/v1/query?" + url.Values{"query": {params.Query}}.Encode()
	return t.ask(op, plan.Call{Method: "GET", URL: address}, message), nil
}

// takeSample moves an answer, if there is one, into the operation's note.
func (t callOperations) takeSample(op *render.Operation, condition string) outcome {
	given, answered := t.journal.Answers[op.Path.String()]
	if !answered {
		return outcome{}
	}
	delete(t.journal.Answers, op.Path.String())
	n := t.note(op)
	value, err := sampleOf(given)
	if err != nil {
		// Nobody knows what the metric was meanwhile.
		t.setNote(op, note{})
		return stopped(workflow.Retry("%s: %v", op.Path, err))
	}
	holds := false
	if !math.IsNaN(value) {
		// CUE has no infinity.
		verdict, err := t.deployer.evaluator.Evaluate("value "+condition, map[string]any{"value": min(max(value, -math.MaxFloat64), math.MaxFloat64)})
		if _, isBool := verdict.(bool); err != nil || !isBool {
			return faulty(op, `condition must be a comparison such as ">= 0.95", not %q`, condition)
		}
		holds = verdict == true
	}
	if n.Since == nil || n.Holds != holds {
		n.Since = ptr.To(t.elapsed())
	}
	n.Holds, n.Value, n.Asked = holds, strconv.FormatFloat(value, 'g', -1, 64), t.elapsed()
	t.setNote(op, n)
	return outcome{}
}

// sampleOf returns the one value in the answer to a Prometheus query.
func sampleOf(given answer) (float64, error) {
	var reply struct {
		Data struct {
			ResultType string          `json:"resultType"`
			Result     json.RawMessage `json:"result"`
		} `json:"data"`
	}
	if given.StatusCode != statusOK || json.Unmarshal(given.Body, &reply) != nil {
		return 0, fmt.Errorf("the query was answered with status %d and no result; check the query and metricEndpoint", given.StatusCode)
	}
	// A sample is a time and a text.
	var sample []json.RawMessage
	var series []struct {
		Value []json.RawMessage `json:"value"`
	}
	switch data := reply.Data; {
	case data.ResultType == "vector" && json.Unmarshal(data.Result, &series) == nil:
		if len(series) != 1 {
			return 0, fmt.Errorf("the query must give one series, and gives %d", len(series))
		}
		sample = series[0].Value
	case data.ResultType != "scalar" || json.Unmarshal(data.Result, &sample) != nil:
		return 0, errors.New("the query must give a scalar or an instant vector")
	}
	var text string
	if len(sample) == 2 && json.Unmarshal(sample[1], &text) == nil {
		if value, err := strconv.ParseFloat(text, 64); err == nil {
			return value, nil
		}
	}
	return 0, errors.New("the query's result is not a number")
}
