package application_test

import (
	"context"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/runtime/schema"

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

// carrier is a custom object that hands a Secret to something else, and refers to another.
func carrier(value string) string {
	return "{apiVersion: example.com/v1, kind: Parcel, metadata: {name: login, namespace: shop}, spec: {from: {apiVersion: v1, kind: Secret, name: other}, manifests: [" +
		secret("stringData: {p: "+value+"}") + "]}}"
}

func TestACarriedSecretIsRepairedAndNotRecorded(t *testing.T) {
	parcels := plan.Unstructured(schema.GroupVersionKind{Group: "example.com", Version: "v1", Kind: "Parcel"})
	own := plain("own", secret("data: {p: YQ==}"))
	for name, story := range map[string][]string{
		"a component": {spec(own + plain("parcel", carrier(password)))},
		"a new value": {spec(own + plain("parcel", carrier("old"))), spec(own + plain("parcel", carrier(password)))},
		"an override": {spec(own+plain("parcel", carrier("old")), policies(override("components: [{name: parcel, properties: "+carrier(password)+"}]")))},
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, newPlanner()).then(story...)
			for _, change := range []string{store("spec: {}"), carrier("edited"), remove(carrier("a")), remove(secret(""))} {
				w.then(change)
				require.Equal(t, running, w.phase(), w.said())
				assert.Equal(t, parse(t, carrier(password))[0].(*unstructured.Unstructured).Object["spec"], plantest.Get(w.Cluster, parcels, "shop", "login").Object["spec"])
				assert.Equal(t, []string{"Parcel/login"}, w.holders())
				assert.Equal(t, "map[p:a]", w.login(), "a Secret of the same name has its own record")
			}
		})
	}
}

// bulky is a step type that applies Secrets s0, s1 and so on, with as many KiB of its
// property fill as its property sizes lists.
func bulky(_ context.Context, _ plan.Reader, in application.StepInput) (application.StepResult, error) {
	result := application.StepResult{StepResult: workflow.Succeed(nil)}
	for i, size := range strings.Fields(fmt.Sprint(in.Properties["sizes"])) {
		kib, err := strconv.Atoi(size)
		if err != nil {
			return result, err
		}
		result.Objects = append(result.Objects, &unstructured.Unstructured{Object: map[string]any{
			"apiVersion": "v1", "kind": "Secret", "metadata": map[string]any{"namespace": "shop", "name": fmt.Sprint("s", i)},
			"data": map[string]any{"p": encoded(strings.Repeat(fmt.Sprint(in.Properties["fill"]), kib<<10))},
		}})
	}
	return result, nil
}

func bulk(fill, sizes string) string {
	return spec("", steps(fmt.Sprintf("{name: put, type: bulky, properties: {fill: %s, sizes: '%s'}}", fill, sizes)))
}

func removeBulk(name string) string { return remove(strings.Replace(secret(""), "login", name, 1)) }

// bulks words each Secret that bulky has applied, and counts the others.
func (w *world) bulks() string {
	words, others := "", 0
	for _, s := range plantest.List(w.Cluster, kube.SecretKind, plan.Query{}) {
		size := 0
		for _, value := range s.Data {
			size += len(value)
		}
		require.LessOrEqual(w.t, size, corev1.MaxSecretSize, s.Name)
		if value := s.Data["p"]; value != nil {
			words += fmt.Sprintf("%c*%d ", value[len(value)-1], size>>10)
		} else {
			others++
		}
	}
	return fmt.Sprint(words, "in ", others)
}

func TestSecretsPastOneMiBAreRepaired(t *testing.T) {
	w := newWorld(t, application.Planner{StepTypes: map[string]application.StepType{"bulky": bulky}})
	for _, tc := range []struct{ app, want string }{
		{bulk("a", "1000 500 500"), "a*1000 a*500 a*500 in 4"},
		{bulk("b", "500 1000 1"), "b*500 b*1000 b*1 in 3"},
		{bulk("c", "1 1 1"), "c*1 c*1 c*1 in 1"},
	} {
		assert.Equal(t, tc.want, w.then(tc.app, removeBulk("s0"), removeBulk("s1"), removeBulk("s2")).bulks())
		assert.Empty(t, w.said())
	}
	assert.Equal(t, "in 0", w.then(bulk("d", "1000"), spec("", "workflow: null")).bulks())
}

// A golden file would take more than 1 MiB, so the stored form is written out here.
func TestPartsAreReadAsTheyAreStored(t *testing.T) {
	w := newWorld(t, newPlanner()).then(spec(plain("login", secret("data: {p: YQ==}"))))
	const key = "dd9ddb24a520ca39"
	whole := string(plantest.Get(w.Cluster, kube.SecretKind, "shop", "workflow-store-secrets").Data[key])
	require.NotEmpty(t, whole)
	part := func(number int, text string) string {
		return fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: workflow-store-secrets-%s-%d, namespace: shop, labels: {kubeplan.io/applied-secrets: of-store}}, data: {part: %s}}\n---\n", key, number, encoded(text))
	}
	index := fmt.Sprintf(`{%q: "%x"}`, key, sha256.Sum256([]byte(whole)))
	w.then(part(0, whole[:9]) + part(1, whole[9:]) +
		fmt.Sprintf("{apiVersion: v1, kind: Secret, metadata: {name: workflow-store-secrets, namespace: shop}, data: {%q: null, parts: %s}}", key, encoded(index)))
	assert.Equal(t, "map[p:a]", w.then(remove(secret(""))).login())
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
