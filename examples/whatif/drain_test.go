package main

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func askDrain(t *testing.T, stdin string, args ...string) (status int, output string) {
	var out strings.Builder
	status = run(t.Context(), append([]string{"-f", "../samples/nodeops/start.yaml"}, args...), strings.NewReader(stdin), &out, &out)
	return status, out.String()
}

func TestDrainQuestions(t *testing.T) {
	const (
		scaled = `{apiVersion: apps/v1, kind: StatefulSet, metadata: {name: db, namespace: shop}, spec: {replicas: 2}}`
		small  = `{apiVersion: v1, kind: Node, metadata: {name: node-c}, status: {allocatable: {cpu: "2"}}}` + "\n---\n" +
			`{apiVersion: v1, kind: Node, metadata: {name: node-b}, spec: {unschedulable: true}}` + "\n---\n" +
			`{apiVersion: v1, kind: Node, metadata: {name: node-d}, spec: {unschedulable: true}}`
		foreign = `{apiVersion: v1, kind: Pod, metadata: {name: web-0, namespace: shop}, spec: {schedulerName: volcano}}`
		local   = `{apiVersion: v1, kind: Pod, metadata: {name: web-2, namespace: shop}, spec: {nodeSelector: {disk: node-b}}}` + "\n---\n" +
			`{apiVersion: v1, kind: Node, metadata: {name: node-b, labels: {disk: node-b}}}`
		byHand = `{apiVersion: v1, kind: Pod, metadata: {name: solo, labels: {app: solo}}, spec: {nodeName: node-d}}` + "\n---\n" +
			`{apiVersion: policy/v1, kind: PodDisruptionBudget, metadata: {name: solo}, spec: {minAvailable: 1, selector: {}}}`
	)
	tests := map[string]struct {
		args, stdin string
		status      int
		want        []string
	}{
		"waves, blockers and their cure": {args: "--drain node-a,node-b --drain node/node-c", want: []string{
			"No: node-c cannot be drained with every pod running again. The plan has 2 of 3 nodes in 2 waves, the fewest possible.", "All at once: No",
			"1  ■  node-a  takes 1 of 1 from PodDisruptionBudget shop/web", "node-a takes 2 rounds",
			"node-c: shop/db-0 (BudgetNeverAllows)", "fix: scale StatefulSet shop/db to 2 replicas", "shop/cache-0 (LocalData)",
		}},
		"one node shows where pods land, and faults elsewhere": {args: "--drain node-a", want: []string{"Yes: 1 node", "shop/web-0 -> node-b", "Other faults in budgets"}},
		"the cure can be tried":                                {args: "--drain node-c --then -", stdin: scaled, want: []string{"Yes: 1 node"}},
		"lack of room is in the verdict":                       {args: "--drain node-a --then -", stdin: small, want: []string{"No: node-a", "cordoned: 2, insufficient cpu: 1", "fix: add 1 node like node-a (pool=general); or uncordon node node-b"}},
		"and blocks on request":                                {args: "--drain node-a --then - --drain-block NoRoomForReplacement", stdin: small, want: []string{"No: node-a", "running again.\n\nIn the way"}},
		"a flag blocks on request":                             {args: "--drain node-b --drain-block LocalData", want: []string{"No: node-b", "(LocalData)"}},
		"objects without a status are worked out":              {args: "--drain node-d -f -", stdin: byHand, want: []string{"default/solo (BudgetNeverAllows)"}},
		"what is not judged":                                   {args: "--drain node-a --then -", stdin: foreign, want: []string{"Unknown: ", "shop/web-0 (NotJudged)", "the scheduler volcano"}},
		"a pod that waits for its node is told apart":          {args: "--drain node-b --then -", stdin: local, want: []string{"No: node-b", "Pending until their node returns\n  node-b: shop/web-2"}},
		"both questions are answered":                          {args: "--drain node-a,node-b", want: []string{"Yes: 2 nodes", "All at once: Yes"}},
		"an unknown node":                                      {args: "--drain node-x", status: 1, want: []string{"no Node node-x"}},
		"an empty name":                                        {args: "--drain node-a,", status: 1, want: []string{"list node names"}},
		"a selector that matches nothing":                      {args: "--drain-selector pool=gpu", status: 1, want: []string{`"pool=gpu"`}},
		"a malformed selector":                                 {args: "--drain-selector =", status: 1, want: []string{"-drain-selector"}},
		"a flag with no effect":                                {args: "--drain node-a --once", status: 1, want: []string{"--once"}},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			status, output := askDrain(t, tc.stdin, strings.Fields(tc.args)...)
			assert.Equal(t, tc.status, status, output)
			for _, want := range tc.want {
				assert.Contains(t, output, want)
			}
		})
	}
}

func TestDrainAsJSON(t *testing.T) {
	status, output := askDrain(t, "", "--drain-selector", "pool=general", "-o", "json")
	require.Zero(t, status, output)
	var doc drainDocument
	require.NoError(t, json.Unmarshal([]byte(output), &doc))
	assert.False(t, doc.Drain.Drainable)
	assert.False(t, doc.Drain.Evacuable)
	assert.EqualValues(t, "No", doc.Drain.InWaves.Answer)
	require.Len(t, doc.Drain.InWaves.Obstacles, 1)
	assert.Equal(t, "node-c", doc.Drain.InWaves.Obstacles[0].Node)
	assert.Equal(t, "PodDisruptionBudget shop/db", doc.Drain.InWaves.Obstacles[0].Constraint)
	assert.Equal(t, []moreNodesRow{{Count: 2, Like: "node-a", Pool: "pool=general"}}, doc.Drain.AtOnce.MoreNodes)
	require.Len(t, doc.Drain.Waves, 3)
	assert.Equal(t, refRow{"PodDisruptionBudget", "shop", "web"}, doc.Drain.Waves[0].Limit)
	assert.EqualValues(t, "DrainBlocked", doc.Drain.Nodes[2].LeftOut)
	assert.Equal(t, "db-0", doc.Drain.Nodes[2].Findings[0].Name)
}

func TestAnEditOfADeploymentCanBeTried(t *testing.T) {
	const edit = `{apiVersion: apps/v1, kind: Deployment, metadata: {name: api}, spec: {template: {spec: {affinity: null}}}}`
	for then, want := range map[string]string{"{}": "No: a cannot", edit: "Yes: 1 node"} {
		stdout, stderr, status := invoke(t, then, "-f", "testdata/anti-affinity.yaml", "--then", "-", "--drain", "a")
		require.Zero(t, status, stderr)
		assert.Contains(t, stdout, want)
	}
}

func TestDrainWithASurge(t *testing.T) {
	const service = `{apiVersion: v1, kind: Service, metadata: {name: api}, spec: {selector: {pod-template-hash: v1}}}`
	tests := map[string]struct{ args, stdin, want string }{
		"without it the budget blocks": {want: "default/api-v1-a (BudgetNeverAllows)"},
		"with it the pod moves":        {args: "--drain-surge", want: "default/api-v1-a -> b"},
		"unless it would lose traffic": {args: "--drain-surge -f -", stdin: service, want: "as Service api selects by pod-template-hash"},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			stdout, stderr, status := invoke(t, tc.stdin, strings.Fields("-f testdata/single-replica.yaml --drain a "+tc.args)...)
			require.Zero(t, status, stderr)
			assert.Contains(t, stdout, tc.want)
		})
	}
}
