package apply_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/internal/kube/threeway"
	"github.com/kubeplan/kubeplan/internal/planner/apply"
	"github.com/kubeplan/kubeplan/plan"
)

// server holds one object, and its owner's record of the run.
type server struct {
	t     *testing.T
	mode  threeway.Mode
	admit func(spec map[string]any, write int)
	live  *unstructured.Unstructured
	run   apply.Run
	count int
}

// settle applies the manifest until nothing is left to write. It returns the
// outcomes that had a step, and the last one.
func (s *server) settle(manifest *unstructured.Unstructured) string {
	var outcomes []string
	for range 20 {
		result := decide(s.t, apply.Input{Manifest: manifest, Live: s.live, Claim: apply.Owned, Mode: s.mode, Record: record, Run: s.run})
		switch {
		case result.Step != nil:
			outcomes = append(outcomes, string(result.Outcome))
			s.write(result.Step)
		case result.Upkeep != nil:
			s.write(result.Upkeep)
		case result.Run == s.run:
			return strings.Join(append(outcomes, string(result.Outcome)), " ")
		}
		s.run = result.Run.Created()
	}
	require.FailNow(s.t, "it does not come to rest", "%v", outcomes)
	return ""
}

func (s *server) write(step *plan.Step) {
	if step.Verb == plan.Delete {
		require.Empty(s.t, s.live.GetFinalizers())
		s.live = nil
		return
	}
	s.store(step.After.(*unstructured.Unstructured).DeepCopy())
}

func (s *server) store(obj *unstructured.Unstructured) {
	s.live = obj
	s.count++
	if s.admit != nil {
		s.admit(obj.Object["spec"].(map[string]any), s.count)
	}
}

func (s *server) edit(value string, path ...string) {
	require.NoError(s.t, unstructured.SetNestedField(s.live.Object, value, path...))
	s.store(s.live)
}

func TestAdmissionCausesNoLoop(t *testing.T) {
	tests := map[string]struct {
		admit     func(spec map[string]any, write int)
		wantFirst string
	}{
		"a mirror and a stamp": {func(spec map[string]any, write int) {
			spec["image"], spec["stamp"] = "mirror/"+strings.TrimPrefix(spec["image"].(string), "mirror/"), fmt.Sprint(write)
		}, "Create Repair Repair Overruled"},
		"a field that is dropped": {func(spec map[string]any, _ int) { delete(spec, "image") }, "Create Repair Repair Overruled"},
		"a new value each time":   {func(spec map[string]any, write int) { spec["image"] = fmt.Sprint(write) }, "Create Repair Repair Repair Repair Overruled"},
		"two values by turns":     {func(spec map[string]any, write int) { spec["image"] = fmt.Sprint(write % 2) }, "Create Repair Repair Repair Repair Overruled"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			s, manifest := &server{t: t, admit: tc.admit}, thing(t, "", "spec: {image: web, size: small}")
			assert.Equal(t, tc.wantFirst, s.settle(manifest))
			assert.Contains(t, decide(t, apply.Input{Manifest: manifest, Live: s.live, Claim: apply.Owned, Record: record}).Why, "in spec.image after")

			for _, size := range strings.Fields("a a a a b c d e f g a") {
				s.edit(size, "spec", "size")
				s.settle(manifest)
				require.Equal(t, "small", s.live.Object["spec"].(map[string]any)["size"], "real drift is still repaired")
			}
			s.settle(thing(t, "", "spec: {image: web, size: large}"))
			assert.Equal(t, "large", s.live.Object["spec"].(map[string]any)["size"])
		})
	}
}

func TestDriftIsRepairedHoweverOftenItComes(t *testing.T) {
	mirror := func(spec map[string]any, _ int) {
		spec["image"] = "mirror/" + strings.TrimPrefix(spec["image"].(string), "mirror/")
	}
	tests := map[string]struct {
		admit          func(map[string]any, int)
		manifest, want string
		path           []string
	}{
		"with no admission":                  {nil, "apiVersion: a/v1, kind: A, spec: {image: web}", "web", []string{"spec", "image"}},
		"in the field that admission writes": {mirror, "apiVersion: a/v1, kind: A, spec: {image: web}", "mirror/web", []string{"spec", "image"}},
		"in a Secret":                        {nil, "apiVersion: v1, kind: Secret, data: {key: web}", "web", []string{"data", "key"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			s, manifest := &server{t: t, admit: tc.admit}, object(t, tc.manifest)
			s.settle(manifest)
			for _, value := range strings.Fields("a a a a a a b c d e f g h a b a b") {
				s.edit(value, tc.path...)
				s.settle(manifest)
				got, _, _ := unstructured.NestedString(s.live.Object, tc.path...)
				require.Equal(t, tc.want, got)
			}
		})
	}
}

func TestRunsOnce(t *testing.T) {
	job := func(metadata, spec, image string) string {
		return fmt.Sprintf("apiVersion: batch/v1, kind: Job, metadata: {name: a, %s}, spec: {%s template: {spec: {containers: [{name: a, image: %s}]}}}", metadata, spec, image)
	}
	pod := func(container string) string {
		return "apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {containers: [{name: a, " + container + "}]}"
	}
	const replaced, created = "Replace Create InSync", "Create InSync"
	tests := map[string]struct{ first, next, running, finished, gone string }{
		"the same Job":    {job("", "", "a"), job("", "", "a"), "InSync", "InSync", "Finished"},
		"a new label":     {job("", "", "a"), job("labels: {revision: v2}", "", "a"), "Update InSync", "Update InSync", "Finished"},
		"a new pace":      {job("", "", "a"), job("", "parallelism: 3,", "a"), "Update InSync", "Update InSync", "Finished"},
		"more retries":    {job("", "", "a"), job("", "backoffLimit: 9,", "a"), "Update InSync", replaced, created},
		"a Job's image":   {job("", "", "a"), job("", "", "b"), replaced, replaced, created},
		"the same Pod":    {pod("image: a"), pod("image: a"), "InSync", "InSync", "Finished"},
		"a Pod's image":   {pod("image: a"), pod("image: b"), "Update InSync", replaced, created},
		"a Pod's command": {pod("image: a"), pod("image: a, command: [b]"), replaced, replaced, created},
	}
	for name, tc := range tests {
		for state, want := range map[string]string{"running": tc.running, "finished": tc.finished, "gone": tc.gone} {
			t.Run(name+", "+state, func(t *testing.T) {
				s := &server{t: t}
				require.Equal(t, created, s.settle(object(t, tc.first)))
				require.Empty(t, s.live.GetFinalizers())
				switch {
				case state == "gone":
					s.live = nil
				case state == "finished" && s.live.GetKind() == "Pod":
					s.edit("Succeeded", "status", "phase")
				case state == "finished":
					s.live.Object["status"] = object(t, "conditions: [{type: Failed, status: 'True'}]").Object
				}
				assert.Equal(t, want, s.settle(object(t, tc.next)))
				s.live = nil
				assert.Equal(t, "Finished", s.settle(object(t, tc.next)))
			})
		}
	}
}

func TestARunStaysUntilItIsOnRecord(t *testing.T) {
	manifest := object(t, "apiVersion: v1, kind: Pod, metadata: {name: a}, spec: {}")
	in := apply.Input{Manifest: manifest, Claim: apply.Owned, Live: written(decide(t, apply.Input{Manifest: manifest}))}
	require.NoError(t, unstructured.SetNestedField(in.Live.Object, "2026-01-01T00:00:00Z", "metadata", "deletionTimestamp"))
	assert.Equal(t, []string{apply.RunFinalizer}, in.Live.GetFinalizers())

	result := decide(t, in)
	assert.Equal(t, apply.Result{Outcome: apply.Starting, Run: apply.Run{Spec: "44136fa355b3678a"}}, result, "the hash is stored in clusters")
	in.Run = result.Run
	for _, step := range []*plan.Step{decide(t, in).Upkeep, apply.Delete("", in.Live), apply.Release("", in.Live, apply.Marks{})} {
		assert.Empty(t, step.After.GetFinalizers())
		assert.Empty(t, step.After.GetAnnotations())
	}
}

func jobWithTTL(t *testing.T, seconds string) *unstructured.Unstructured {
	return object(t, "apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {ttlSecondsAfterFinished: "+seconds+"}")
}

func TestOnlyAShortLivedJobGetsTheFinalizer(t *testing.T) {
	for ttl, want := range map[string]bool{"null": false, "3600": false, "30": false, "29": true, "0": true} {
		t.Run(ttl, func(t *testing.T) {
			result := decide(t, apply.Input{Manifest: jobWithTTL(t, ttl)})
			assert.Equal(t, want, len(written(result).GetFinalizers()) > 0)
			assert.Equal(t, want, len(written(result).GetAnnotations()) > 0)
			assert.Equal(t, !want, result.Run.Pending())
		})
	}
}

func TestAnOldViewOfTheRunBeforeKeepsTheRecord(t *testing.T) {
	s := &server{t: t}
	s.settle(object(t, "apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completions: 1}"))
	old, next := s.live, object(t, "apiVersion: batch/v1, kind: Job, metadata: {name: a}, spec: {completions: 2}")
	s.settle(next)
	assert.Equal(t, s.run, decide(t, apply.Input{Manifest: next, Live: old, Claim: apply.Owned, Record: record, Run: s.run}).Run)
}

func TestACreateWhoseResultIsLost(t *testing.T) {
	start := time.Date(2026, 1, 1, 0, 0, 0, 0, time.UTC)
	tests := map[string]struct {
		ttl    string
		after  time.Duration
		exists bool
		claim  apply.Claim
		// want is the outcome then, and later that of a day after, when there is no Job.
		want, later apply.Outcome
	}{
		"the Job is there":       {"60", time.Hour, true, apply.Owned, apply.InSync, apply.Finished},
		"another's is there":     {"60", time.Hour, true, apply.Foreign, apply.NotOwned, apply.Create},
		"it cannot be gone yet":  {"60", 29 * time.Second, false, apply.Owned, apply.Create, apply.Create},
		"it may be gone":         {"60", 30 * time.Second, false, apply.Owned, apply.Unconfirmed, apply.Unconfirmed},
		"it is never cleaned up": {"null", 1000 * time.Hour, false, apply.Owned, apply.Create, apply.Create},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			in := apply.Input{Manifest: jobWithTTL(t, tc.ttl), Record: record, Claim: tc.claim, Now: start}
			first := decide(t, in)
			in.Run, in.Now = first.Run, start.Add(tc.after)
			if tc.exists {
				in.Live = written(first)
			}
			second := decide(t, in)
			assert.Equal(t, tc.want, second.Outcome)

			in.Run, in.Live, in.Now = second.Run, nil, in.Now.Add(24*time.Hour)
			third := decide(t, in)
			require.Equal(t, tc.later, third.Outcome)
			if third.Outcome == apply.Create {
				assert.Equal(t, []string{apply.RunFinalizer}, written(third).GetFinalizers(), "a second try does not rely on time")
			}
		})
	}
}

func TestNoRecordHoldsTheValuesOfACarriedSecret(t *testing.T) {
	carrier := func(password string) *unstructured.Unstructured {
		return thing(t, "", "spec: {ref: {apiVersion: v1, kind: Secret, name: kept}, items: [{manifest: {apiVersion: v1, kind: Secret, stringData: {password: "+password+"}}}]}")
	}
	for _, mode := range []threeway.Mode{threeway.Restore, threeway.ChangesOnly} {
		// This is how format 1 left it.
		s := &server{t: t, mode: mode, live: carrier("hunter2")}
		clear, err := json.Marshal(s.live.Object)
		require.NoError(t, err)
		s.edit(string(clear), "metadata", "annotations", string(record))

		for _, password := range []string{"hunter2", "hunter3"} {
			s.settle(carrier(password))
			assert.Equal(t, carrier(password).Object["spec"], s.live.Object["spec"])
			assert.NotContains(t, fmt.Sprint(s.live.Object["metadata"]), "hunter")
			assert.Contains(t, s.live.GetAnnotations()[string(record)], `"name":"kept"`, "a reference has no values")
		}
	}
}

func TestNoRecordHoldsKubectlsCopyOfACarriedSecret(t *testing.T) {
	const kubectls = "kubectl.kubernetes.io/last-applied-configuration"
	copied := func(password, rest string) *unstructured.Unstructured {
		return thing(t, "annotations: {"+kubectls+": "+password+"}", "spec: {item: {apiVersion: v1, kind: Secret, "+rest+"}}")
	}
	for _, mode := range []threeway.Mode{threeway.Restore, threeway.ChangesOnly} {
		s := &server{t: t, mode: mode}
		for _, password := range []string{"hunter2", "hunter3"} {
			manifest := copied(password, "stringData: {password: "+password+"}")
			s.settle(manifest)
			assert.Equal(t, password, s.live.GetAnnotations()[kubectls])
			assert.NotContains(t, s.live.GetAnnotations()[string(record)], "hunter")
			assert.NotContains(t, fmt.Sprint(threeway.Redact(manifest.Object)), "hunter")
		}
	}
	assert.False(t, threeway.HasSecretValues(copied("text", "name: other").Object), "a reference has no values")
}

func TestNoRecordHoldsASecretsValues(t *testing.T) {
	secret := func(password string) *unstructured.Unstructured {
		return object(t, fmt.Sprintf(`apiVersion: v1, kind: Secret, data: {token: dG9rZW4=}, stringData: {password: %s},
			metadata: {name: a, annotations: {kubectl.kubernetes.io/last-applied-configuration: %[1]s}}`, password))
	}
	clear, err := json.Marshal(secret("hunter2").Object)
	require.NoError(t, err)
	for mode, wantToken := range map[threeway.Mode]string{threeway.Restore: "dG9rZW4=", threeway.ChangesOnly: "cm90YXRlZA=="} {
		// This is how format 1 left a Secret, and someone has rotated its token since.
		s := &server{t: t, mode: mode, live: secret("hunter2")}
		delete(s.live.Object, "stringData")
		s.edit("aHVudGVyMg==", "data", "password")
		s.edit("cm90YXRlZA==", "data", "token")
		s.edit(string(clear), "metadata", "annotations", string(record))

		for _, password := range [][2]string{{"hunter2", "aHVudGVyMg=="}, {"hunter3", "aHVudGVyMw=="}} {
			s.settle(secret(password[0]))
			assert.Equal(t, map[string]any{"password": password[1], "token": wantToken}, s.live.Object["data"])
			assert.NotRegexp(t, "hunter|aHVudGVy|dG9rZW4", fmt.Sprint(s.live.Object["metadata"]))
		}
	}
	assert.NotRegexp(t, "hunter|dG9rZW4", fmt.Sprint(threeway.Redact(secret("hunter2").Object)))
}
