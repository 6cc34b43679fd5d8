package main

import (
	"bytes"
	"math/rand/v2"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/plan"
)

func podAsJSON(t *testing.T) []byte {
	text, err := os.ReadFile("testdata/pod.yaml")
	require.NoError(t, err)
	return []byte(asJSON(t, string(text)))
}

// decodeWith returns nil unless the whole text is a pod with no fault.
func decodeWith(decoder *podDecoder, text []byte) *corev1.Pod {
	if object := decoder.next(text); object != nil && len(object.text) == len(bytes.TrimSpace(text)) {
		return decoder.decode(object)
	}
	return nil
}

func TestAPodIsDecodedAsIfAlone(t *testing.T) {
	model := podAsJSON(t)
	spots := regexp.MustCompile(`"[^"]*":("[^"]*"|\w+),|\{[^{}]*\}|\[[^\[\]]*\]|"[^"]*"|\w+|.`)
	tokens := regexp.MustCompile(`"[^"]*"|\w+|.`)
	places := slices.Concat(spots.FindAllIndex(model, -1), tokens.FindAllIndex(model, -1))
	random, decoder, sound := rand.New(rand.NewPCG(1, 1)), newPodDecoder(), 0
	var lastWant, lastGot *corev1.Pod
	for range 3000 {
		at := places[random.IntN(len(places))]
		old := string(model[at[0]:at[1]])
		edits := []string{"", "null", "{}", "[]", `"x"`, `"a\"}"`, "7", old + "0", old + old, old + " 1", old + "," + old, old + "\n\t"}
		escaped := strings.Replace(old, "e", `\u0065`, 1)
		edits = append(edits, escaped, old+escaped, escaped+old, strings.ToUpper(old))
		text := slices.Concat(model[:at[0]], []byte(edits[random.IntN(len(edits))]), model[at[1]:])

		want := &corev1.Pod{}
		if dropped, err := plan.Decode(text, want); err != nil || len(dropped) > 0 {
			want = nil
		} else {
			sound++
		}
		got := decodeWith(decoder, text)
		require.Equal(t, want, got, "%s", text)
		require.Equal(t, lastWant, lastGot, "the pod before was changed by %s", text)
		if got != nil {
			lastWant, lastGot = want, got
		}
	}
	assert.Greater(t, sound, 300)
}

func TestPodsShareWhatTheyRepeat(t *testing.T) {
	decoder, text := newPodDecoder(), podAsJSON(t)
	first := decodeWith(decoder, text)
	second := decodeWith(decoder, bytes.ReplaceAll(text, []byte("kube-api-access"), []byte("kube-api-access-b")))
	assert.Equal(t, "kube-api-access", first.Spec.Volumes[1].Name)
	assert.Equal(t, "kube-api-access-b", second.Spec.Volumes[1].Name)
	assert.Same(t, first.Spec.Volumes[1].Projected, second.Spec.Volumes[1].Projected)
	assert.Same(t, &first.Spec.Containers[0].Env[0], &second.Spec.Containers[0].Env[0])
}
