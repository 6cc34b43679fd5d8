package stored

import (
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
)

// state is a cluster and its members, as a golden file holds them.
type state struct {
	Now     time.Time                               `json:"now"`
	Objects []*unstructured.Unstructured            `json:"objects"`
	Members map[string][]*unstructured.Unstructured `json:"members,omitempty"`
}

func stateOf(t *testing.T, cluster *plantest.Cluster) state {
	t.Helper()
	treesOf := func(member string) (trees []*unstructured.Unstructured) {
		for _, obj := range cluster.Objects(member) {
			tree, err := plan.Unstructured(obj.GetObjectKind().GroupVersionKind()).From(obj)
			require.NoError(t, err)
			trees = append(trees, tree)
		}
		return trees
	}
	s := state{Now: cluster.Now(), Objects: treesOf(""), Members: map[string][]*unstructured.Unstructured{}}
	for _, obj := range s.Objects {
		if objects := treesOf(obj.GetName()); len(objects) > 0 {
			s.Members[obj.GetName()] = objects
		}
	}
	return s
}

func readState(t *testing.T, file string) (s state) {
	t.Helper()
	data, err := os.ReadFile(file)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &s))
	return s
}

func (s state) write(t *testing.T, file string) {
	t.Helper()
	data, err := json.MarshalIndent(s, "", " ")
	require.NoError(t, err)
	require.NoError(t, os.MkdirAll(filepath.Dir(file), 0o755))
	require.NoError(t, os.WriteFile(file, append(data, '\n'), 0o644))
}

// open starts new planners on the state a second later, as an upgrade does.
func (s state) open(t *testing.T, options plantest.Options) *plantest.Cluster {
	t.Helper()
	options.Now = s.Now.Add(time.Second)
	cluster := plantest.New(options)
	require.NoError(t, cluster.Load(asObjects(s.Objects)...))
	for member, trees := range s.Members {
		require.NoError(t, cluster.LoadInto(member, asObjects(trees)...))
	}
	return cluster
}

func asObjects(trees []*unstructured.Unstructured) (objects []plan.Object) {
	for _, tree := range trees {
		objects = append(objects, tree)
	}
	return objects
}

// fields returns every leaf, under a key such as "Pod shop/web-0 .spec.containers[0].image".
// That of a member's object starts with "MEMBER: ".
func (s state) fields() map[string]string {
	fields := map[string]string{}
	var add func(at string, value any)
	add = func(at string, value any) {
		switch value := value.(type) {
		case map[string]any:
			for key, item := range value {
				add(at+"."+key, item)
			}
		case []any:
			for i, item := range value {
				add(fmt.Sprintf("%s[%d]", at, i), item)
			}
		case nil:
		default:
			fields[at] = fmt.Sprint(value)
		}
	}
	addAll := func(prefix string, trees []*unstructured.Unstructured) {
		for _, tree := range trees {
			add(fmt.Sprintf("%s%s %s ", prefix, tree.GetKind(), path.Join(tree.GetNamespace(), tree.GetName())), tree.Object)
		}
	}
	addAll("", s.Objects)
	for member, trees := range s.Members {
		addAll(member+": ", trees)
	}
	return fields
}
