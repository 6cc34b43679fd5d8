package render

import (
	"cmp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/version"

	oam "github.com/kubeplan/kubeplan/types/oam/v1beta1"
)

// localCluster is what templates and policies call the host.
const localCluster = "local"

// Context is the Application around a component, and the place that it is rendered for.
type Context struct {
	AppName, AppNamespace string
	// AppRevision is the name of the Application's revision, such as store-v3.
	AppRevision, AppRevisionHash string
	AppRevisionNum               int64
	// AppLabels and AppAnnotations are copied onto every object.
	AppLabels, AppAnnotations map[string]string
	// Components is all of the Application's.
	Components []oam.ApplicationComponent
	// Revision is the name of the component's revision, such as web-v2.
	Revision string
	// Namespace, if set, is that of every namespaced object, whatever its template says.
	Namespace string
	// Cluster is "" or "local" for the host.
	Cluster string
	// ClusterVersion is what templates branch on. The zero value stands for 1.34.
	ClusterVersion version.Info
}

func (c Context) namespace() string { return cmp.Or(c.Namespace, c.AppNamespace) }

// memberName returns a cluster's name as a plan.Ref has it.
func memberName(cluster string) string {
	if cluster == localCluster {
		return ""
	}
	return cluster
}

// fields returns what a component's template sees as context.
func (c Context) fields(component oam.ApplicationComponent, properties map[string]any) map[string]any {
	components := c.Components
	if components == nil {
		components = []oam.ApplicationComponent{}
	}
	cluster := c.ClusterVersion
	if cluster == (version.Info{}) {
		cluster = version.Info{Major: "1", Minor: "34", GitVersion: "v1.34.0", Platform: "linux/amd64"}
	}
	// Managed clusters report a minor version such as "31+".
	minor, _ := strconv.ParseInt(strings.TrimSuffix(cluster.Minor, "+"), 10, 64)
	return map[string]any{
		"name":           component.Name,
		"namespace":      c.namespace(),
		"appName":        c.AppName,
		"appRevision":    c.AppRevision,
		"appRevisionNum": c.AppRevisionNum,
		"revision":       c.Revision,
		"appLabels":      orEmpty(c.AppLabels),
		"appAnnotations": orEmpty(c.AppAnnotations),
		"components":     components,
		"parameter":      properties,
		"cluster":        cmp.Or(c.Cluster, localCluster),
		"clusterVersion": map[string]any{"major": cluster.Major, "minor": minor, "gitVersion": cluster.GitVersion, "platform": cluster.Platform},
		"publishVersion": c.AppAnnotations[oam.PublishVersionAnnotation],
		"workflowName":   c.AppAnnotations[oam.WorkflowNameAnnotation],
		"replicaKey":     component.ReplicaKey,
	}
}

func orEmpty(m map[string]string) map[string]string {
	if m == nil {
		return map[string]string{}
	}
	return m
}
