package decode_test

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/internal/base/decode"
)

func container(fields string) string { return `{"containers": [{"name": "a"}, {` + fields + `}]}` }

func cpu(value string) string { return container(`"resources": {"limits": {"cpu": ` + value + `}}`) }

func TestJSON(t *testing.T) {
	const absurd = "containers[1].resources.limits.cpu: must be a quantity"
	tests := map[string]struct{ data, want string }{
		"a small exponent":            {data: cpu(`"1e-9"`)},
		"the longest exponent":        {data: cpu(`"1e-999"`)},
		"a huge negative exponent":    {cpu(`"1e-999999999"`), absurd},
		"a huge positive one":         {cpu(`"1.5E+999999999"`), absurd},
		"one without quotes":          {cpu(`1e-999999999`), absurd},
		"one in spaces":               {cpu(`" 1e-999999999 "`), absurd},
		"one under a repeated key":    {cpu(`"1e-999999999", "cpu": "1"`), absurd},
		"endless digits":              {cpu(`"` + strings.Repeat("7", 1<<16) + `"`), absurd},
		"behind a pointer and inline": {`{"volumes": [{"emptyDir": {"sizeLimit": "1e-999999999"}}]}`, "volumes[0].emptyDir.sizeLimit: must be a quantity"},
		"the same text elsewhere":     {data: container(`"env": [{"name": "cpu", "value": "1e-999999999"}], "args": ["1e99999"]`)},
		"and under an unknown key":    {data: container(`"limits": {"cpu": "1e-999999999"}`)},
		"a number for text":           {container(`"env": [{"value": 8080}]`), "containers[1].env[0].value: must be text; put it in quotes"},
		"a number too large":          {container(`"livenessProbe": {"tcpSocket": {"port": 9999999999}}`), "containers[1].livenessProbe.tcpSocket.port: must be a number without quotes that fits an int32"},
		"a mapping for a list":        {container(`"args": {"a": 1}`), "containers[1].args: must be a list"},
		"a malformed quantity":        {cpu(`"lots"`), "containers[1].resources.limits.cpu: quantities must match"},
		"a key with dots":             {`{"nodeSelector": {"a.b/c": true}}`, `nodeSelector["a.b/c"]: must be text`},
		"malformed JSON":              {`{"overhead": {"cpu": "1e-999999999"`, "unexpected end"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			_, strictErr := decode.Strict([]byte(tc.data), &corev1.PodSpec{})
			for _, err := range []error{decode.JSON([]byte(tc.data), &corev1.PodSpec{}), strictErr} {
				if tc.want == "" {
					require.NoError(t, err)
				} else {
					require.ErrorContains(t, err, tc.want)
					assert.NotContains(t, err.Error(), "9999", "no value is quoted")
				}
			}
		})
	}
}

func TestTree(t *testing.T) {
	var absurd, harmless map[string]any
	require.NoError(t, json.Unmarshal([]byte(cpu(`"1e-999999999"`)), &absurd))
	require.NoError(t, json.Unmarshal([]byte(container(`"image": "1e-999999999"`)), &harmless))
	var spec corev1.PodSpec
	require.ErrorContains(t, decode.Tree(absurd, &spec), "limits.cpu")
	require.NoError(t, decode.Tree(harmless, &spec))
	assert.Equal(t, "1e-999999999", spec.Containers[1].Image)
}

func TestSalvage(t *testing.T) {
	var into struct {
		Keep   bool                `json:"keep"`
		Budget *intstr.IntOrString `json:"budget"`
		Pod    corev1.PodSpec      `json:"pod"`
	}
	given := `{"keep": "yes", "budget": 9999999999 , "pod": {"hostname": 1, "overhead": {"cpu": "1e-999999999", "memory": "1"}}}`
	assert.JSONEq(t, `{"keep": "yes", "budget": null, "pod": {"hostname": null, "overhead": {"cpu": null, "memory": "1"}}}`,
		string(decode.Salvage([]byte(given), &into)))
}

func TestQuantity(t *testing.T) {
	for text, valid := range map[string]bool{"500m": true, "2E": true, "1Ei": true, "12e3": true, "1e-999999999": false, ".1e1000": false, "": false} {
		got, err := decode.Quantity(text)
		if assert.Equal(t, valid, err == nil, text) && valid {
			assert.Equal(t, resource.MustParse(text), got)
		}
	}
}

func FuzzJSON(f *testing.F) {
	f.Add(cpu(`"1e-999999999"`))
	f.Add(container(`"env": [{"value": 8080}, null, []]`))
	f.Fuzz(func(t *testing.T, data string) {
		if decode.JSON([]byte(data), &corev1.PodSpec{}) == nil {
			assert.True(t, json.Valid([]byte(data)))
		}
	})
}
