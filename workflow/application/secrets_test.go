package application_test

import (
	"context"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
	"github.com/kubeplan/kubeplan/workflow"
	"github.com/kubeplan/kubeplan/workflow/application"
)

const password = "s3cr3t-value"

func secret(fields string) string {
	return "{apiVersion: v1, kind: Secret, metadata: {name: login, namespace: shop}, " + fields + "}"
}

func encoded(text string) string { return base64.StdEncoding.EncodeToString([]byte(text)) }

// login words the data of the Secret, or is empty if there is none.
func (w *world) login() string {
	if stored := plantest.Get(w.Cluster, kube.SecretKind, "shop", "login"); stored != nil {
		return fmt.Sprintf("%s", stored.Data)
	}
	return ""
}

// holders names all that has the password, but for Secrets and the Application's spec.
func (w *world) holders() (holders []string) {
	check := func(name string, value any) {
		data, err := json.Marshal(value)
		require.NoError(w.t, err)
		if strings.Contains(string(data), password) || strings.Contains(string(data), encoded(password)) {
			holders = append(holders, name)
		}
	}
	for _, obj := range w.Objects("") {
		if kind := obj.GetObjectKind().GroupVersionKind().Kind; !slices.Contains([]string{"Secret", "Application", "ApplicationRevision"}, kind) {
			check(kind+"/"+obj.GetName(), obj)
		}
	}
	check("status", w.app().Status)
	check("waits and warnings", w.said())
	return holders
}

func TestSecretsAreRepairedAndNotRecorded(t *testing.T) {
	data := "data: {p: " + encoded(password) + "}"
	planner := newPlanner()
	planner.StepTypes = map[string]application.StepType{"own": func(context.Context, plan.Reader, application.StepInput) (application.StepResult, error) {
		return application.StepResult{StepResult: workflow.Succeed(nil), Objects: []*unstructured.Unstructured{parse(t, secret(data))[0].(*unstructured.Unstructured)}}, nil
	}}
	exported := strings.Replace(secret(data), "name: login", "name: login, annotations: {kubectl.kubernetes.io/last-applied-configuration: "+password+"}", 1)
	put := func(name, manifest string) string {
		return "{name: " + name + ", type: apply-object, properties: {value: " + manifest + "}}"
	}
	for name, story := range map[string][]string{
		"a component":                 {spec(plain("login", secret(data)))},
		"an override":                 {spec(plain("login", secret("")), policies(override("components: [{properties: {"+data+"}}]")))},
		"apply-object":                {spec("", steps(put("put", exported)))},
		"in a component's List":       {spec(plain("login", "{apiVersion: v1, kind: List, items: ["+secret(data)+"]}"))},
		"in a step's List":            {spec("", steps(put("put", "{apiVersion: v1, kind: List, items: ["+secret(data)+"]}")))},
		"a step in Go":                {spec("", steps("{name: put, type: own}"))},
		"a rollout":                   {spec(server("web", "a")+plain("login", secret(data)), "rolloutPlan: {numBatches: 1}")},
		"a later step":                {spec("", steps(put("one", secret("data: {p: YQ==}")), put("two", secret(data))))},
		"a new value, and a key less": {spec(plain("login", secret("data: {p: YQ==, old: YQ==}"))), spec(plain("login", secret(data)))},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, planner).then(story...)
			for _, change := range []string{store("spec: {}"), secret("data: {p: YQ==}"), remove(secret(""))} {
				w.then(change)
				require.Equal(t, running, w.phase(), w.said())
				assert.Equal(t, "map[p:"+password+"]", w.login())
				assert.Empty(t, w.holders())
			}
			assert.Empty(t, names(w.then(spec("", "workflow: null, policies: null, rolloutPlan: null")), kube.SecretKind))
		})
	}
}

func TestAMistypedSecretIsNotRecorded(t *testing.T) {
	right := secret("stringData: {p: " + password + "}")
	for slip, meant := range map[string]string{
		"kind: secret":                   "kind: Secret",
		"kind: SecretList":               "kind: Secret",
		"apiVersion: core/v1":            "apiVersion: v1",
		"stringdata":                     "stringData",
		"stringData: [" + password + "]": "stringData: {p: " + password + "}",
	} {
		t.Run(slip, func(t *testing.T) {
			w := newWorld(t, newPlanner()).then(spec(plain("login", strings.Replace(right, meant, slip, 1))))
			trackers, err := json.Marshal(plantest.List(w.Cluster, oam.ResourceTrackerKind, plan.Query{}))
			require.NoError(t, err)
			assert.Contains(t, string(trackers), `"name":"login"`)
			assert.NotContains(t, string(trackers), password)
		})
	}
}

func TestASecretWhoseValuesAreLostIsLeftAlone(t *testing.T) {
	app := spec(plain("login", secret("data: {p: YQ==}")))
	const store = "{apiVersion: v1, kind: Secret, metadata: {name: workflow-store-secrets, namespace: shop}, data: {theirs: YQ==}}"

	w := newWorld(t, newPlanner()).then(app, remove(store), secret("data: {p: Yg==}"))
	assert.Equal(t, "map[p:b]", w.login())
	assert.Contains(t, w.said(), "NotRepaired: the values of Secret shop/login")
	assert.Empty(t, w.then(remove(secret(""))).login())
	assert.Equal(t, "map[p:a]", w.then(restart, remove(secret(""))).login())

	w = newWorld(t, newPlanner()).then(store, app, deleted)
	assert.Equal(t, map[string][]byte{"theirs": []byte("a")}, plantest.Get(w.Cluster, kube.SecretKind, "shop", "workflow-store-secrets").Data)
}

// The file is what the first release left of an Application with Secrets, in the
// middle of its second revision.
func TestFormat1LosesItsSecretValues(t *testing.T) {
	data, err := os.ReadFile("testdata/format-1-secrets.json")
	require.NoError(t, err)
	var stored unstructured.UnstructuredList
	require.NoError(t, stored.UnmarshalJSON(data))
	w := newWorld(t, newPlanner())
	var objects []plan.Object
	for i := range stored.Items {
		objects = append(objects, &stored.Items[i])
	}
	require.NoError(t, w.Load(objects...))
	// A ControllerRevision cannot be changed, and goes with its ApplicationRevision.
	const immutable = "ControllerRevision/login-v1"
	require.ElementsMatch(t, []string{"ConfigMap/workflow-store-context", immutable, "ResourceTracker/store-v1-shop", "ResourceTracker/store-v2-shop"}, w.holders())

	w.then(store("spec: {}"))
	assert.Equal(t, []string{immutable}, w.holders())
	for _, record := range w.Steps {
		assert.NotEqual(t, "login", record.Step.Ref.Name)
	}
	require.Equal(t, running, w.then(resume).phase(), w.said())
	assert.Equal(t, "map[p:"+password+" q:"+password+"]", w.then(remove(secret(""))).login())
}
