package edge_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/internal/test/apitest"
	"github.com/kubeplan/kubeplan/internal/test/exploretest"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/schedule/edge"
	"github.com/kubeplan/kubeplan/types/kube"
	kubeedge "github.com/kubeplan/kubeplan/types/kubeedge/v1alpha1"
)

const (
	north     = "targetNodeGroups: [{name: north}]"
	twoGroups = "targetNodeGroups: [{name: south}, {name: north}]"
	service   = "{apiVersion: v1, kind: Service, metadata: {name: web, annotations: {a: b}}, spec: {ports: [{port: 80}]}}"
	settings  = "{apiVersion: v1, kind: ConfigMap, metadata: {name: settings}, data: {a: b}}"
)

var appRequest = plan.Request{Ref: kubeedge.EdgeApplicationKind.Ref("shop", "app")}

func web(image, podSpec string) string {
	return fmt.Sprintf("{apiVersion: apps/v1, kind: Deployment, metadata: {name: web}, spec: {replicas: 2, selector: {matchLabels: {app: web}}, "+
		"template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: '%s'}], %s}}}}", image, podSpec)
}

func application(scope string, manifests ...string) string {
	return fmt.Sprintf("apiVersion: apps.kubeedge.io/v1alpha1\nkind: EdgeApplication\nmetadata: {name: app, namespace: shop}\n"+
		"spec: {workloadTemplate: {manifests: [%s]}, workloadScope: {%s}}", strings.Join(manifests, ", "), scope)
}

func theApp(c *plantest.Cluster) *kubeedge.EdgeApplication {
	return plantest.Get(c, kubeedge.EdgeApplicationKind, "shop", "app")
}

func states(c *plantest.Cluster) (list []string) {
	for _, status := range theApp(c).Status.WorkloadStatus {
		list = append(list, fmt.Sprint(status.Identifier.Ordinal, " ", status.Identifier.Name, " ", status.Condition))
	}
	return list
}

func TestPinning(t *testing.T) {
	const (
		selector = "targetNodeLabels: [{labelSelector: {matchLabels: {site: north, arch: arm64}, matchExpressions: [{key: gpu, operator: Exists}]}}]"
		pins     = "{key: arch, operator: In, values: [arm64]}, {key: site, operator: In, values: [north]}, {key: gpu, operator: Exists}"
		own      = "{key: os, operator: Exists}"
	)
	terms := func(text string) string {
		return "affinity: {nodeAffinity: {requiredDuringSchedulingIgnoredDuringExecution: {nodeSelectorTerms: [" + text + "]}}}"
	}
	tests := map[string]struct{ scope, podSpec, want string }{
		"a group joins the node selector": {north, keys.Replace("nodeSelector: {arch: arm64, IN: other}, ") + terms("{}"), keys.Replace("nodeSelector: {arch: arm64, IN: north}, ") + terms("{}")},
		"a null selector":                 {north, "nodeSelector: null", keys.Replace("nodeSelector: {IN: north}")},
		"labels make a sorted term":       {selector, "nodeSelector: {a: b}", "nodeSelector: {a: b}, " + terms("{matchExpressions: ["+pins+"]}")},
		"or join every term": {selector, terms("{matchExpressions: [" + own + "]}, {matchFields: [" + own + "]}"),
			terms("{matchExpressions: [" + own + ", " + pins + "]}, {matchFields: [" + own + "], matchExpressions: [" + pins + "]}")},
		"expressions alone": {"targetNodeLabels: [{labelSelector: {matchExpressions: [" + own + "]}}]", "", terms("{matchExpressions: [" + own + "]}")},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := load(t, alone(), application(tc.scope, web("web", tc.podSpec)))
			settle(t, c)
			copies := plantest.List(c, kube.DeploymentKind, plan.Query{})
			require.Len(t, copies, 1)
			assert.NotEqual(t, "web", copies[0].Name)
			assert.Equal(t, parse[appsv1.Deployment](t, "---\n"+web("web", tc.want)).Spec, copies[0].Spec)
		})
	}
}

// The annotations and the status are stored in clusters.
func TestWhatIsStored(t *testing.T) {
	const owned = "{apiVersion: v1, kind: ConfigMap, status: {a: b}, metadata: {name: settings, uid: old, resourceVersion: '7', ownerReferences: [" +
		"{apiVersion: apps.kubeedge.io/v1alpha1, kind: EdgeApplication, name: app, uid: old}, {apiVersion: a/v1, kind: A, name: a, uid: a}]}}"
	c := load(t, plantest.Options{}, application(twoGroups, web("web", ""), service, owned))
	report := settle(t, c)
	assert.Equal(t, edge.ReasonContentsRecorded, report.Steps[0].Step.Reason)
	assert.Equal(t, []string{"create web-north", "create web-south", "create web", "create settings"}, writes(report))
	assert.Equal(t, []string{"0 web-north Available", "0 web-south Available", "1 web Available", "2 settings Available"}, states(c))

	app := theApp(c)
	assert.Equal(t, kubeedge.ResourceIdentifier{Group: "apps", Version: "v1", Kind: "Deployment", Namespace: "shop", Name: "web-north"}, app.Status.WorkloadStatus[0].Identifier)
	assert.JSONEq(t, `[{"ordinal":0,"group":"apps","version":"v1","kind":"Deployment","namespace":"shop","name":"web-north"},
		{"ordinal":0,"group":"apps","version":"v1","kind":"Deployment","namespace":"shop","name":"web-south"},
		{"ordinal":1,"group":"","version":"v1","kind":"Service","namespace":"shop","name":"web"},
		{"ordinal":2,"group":"","version":"v1","kind":"ConfigMap","namespace":"shop","name":"settings"}]`,
		app.Annotations["apps.kubeedge.io/last-contained-resources"])
	assert.JSONEq(t, `{"apiVersion":"v1","kind":"ConfigMap","metadata":{"name":"settings","namespace":"shop","ownerReferences":[
		{"apiVersion":"a/v1","kind":"A","name":"a","uid":"a"},
		{"apiVersion":"apps.kubeedge.io/v1alpha1","kind":"EdgeApplication","name":"app","uid":"`+string(app.UID)+`","controller":true,"blockOwnerDeletion":true}]}}`,
		plantest.Get(c, kube.ConfigMapKind, "shop", "settings").Annotations["apps.kubeedge.io/last-applied-template"])
	assert.Subset(t, plantest.Get(c, kube.ServiceKind, "shop", "web").Annotations, map[string]string{"a": "b", "apps.kubeedge.io/service-topology": "range-nodegroup"})
}

func TestChanges(t *testing.T) {
	const failing = "targetNodeGroups: [{name: south, overriders: {replicas: 1}}, {name: north, overriders: {imageOverriders: [{component: Repository, operator: remove}]}}]"
	first := web("web:1", "")
	tests := map[string]struct {
		next         string
		writes, held []string
	}{
		"reordering writes no object":      {next: application(twoGroups, settings, first)},
		"a dropped target is pruned":       {next: application(north, first, settings), writes: []string{"delete web-south"}},
		"deletes come last":                {next: application(twoGroups, web("web:2", ""), service), writes: []string{"patch web-north", "patch web-south", "create web", "delete settings"}},
		"a failure keeps what runs":        {next: application(failing, first, settings), writes: []string{"patch web-south"}, held: []string{"OverrideFailed web-north"}},
		"a template that cannot be pinned": {next: application(north, web("web:1", "nodeSelector: [a]"), settings), writes: []string{"delete web-south"}, held: []string{"OverrideFailed web-north"}},
		"a manifest past the limit": {
			next: application(twoGroups, web("web:1", "hostname: "+strings.Repeat("a", 256<<10)), settings), held: []string{"TooLarge web-north", "TooLarge web-south"},
		},
	}
	for name, tc := range tests {
		t.Run(name, func(t *testing.T) {
			c := load(t, plantest.Options{}, application(twoGroups, first, settings))
			settle(t, c)
			report := settle(t, c, tc.next)
			assert.Equal(t, tc.writes, writes(report))
			assert.Equal(t, tc.held, waits(report))

			assert.Empty(t, waits(settle(t, c, application(twoGroups, first, settings))))
			assert.Equal(t, []string{"0 web-north Available", "0 web-south Available", "1 settings Available"}, states(c), "after reverting")
		})
	}
}

func TestOutsideEdits(t *testing.T) {
	c := load(t, plantest.Options{}, application(north, web("web:1", "hostname: a")))
	settle(t, c)
	edit := func(change func(*appsv1.Deployment)) {
		require.NoError(t, plantest.Edit(c, kube.DeploymentKind, "shop", "web-north", change))
	}
	live := func() *appsv1.Deployment { return plantest.Get(c, kube.DeploymentKind, "shop", "web-north") }

	edit(func(d *appsv1.Deployment) { d.Spec.Replicas = ptr.To[int32](9) })
	settle(t, c, application(north, web("web:2", "")))
	assert.EqualValues(t, 9, *live().Spec.Replicas, "the autoscaler's count stays")
	assert.Empty(t, live().Spec.Template.Spec.Hostname)

	edit(func(d *appsv1.Deployment) { d.Annotations[kubeedge.LastAppliedTemplateAnnotation] = "{" })
	assert.Equal(t, []string{"patch web-north"}, writes(settle(t, c)))
	assert.EqualValues(t, 2, *live().Spec.Replicas, "with no record all is written")

	require.NoError(t, c.Delete(live()))
	assert.Equal(t, []string{"create web-north"}, writes(settle(t, c)))

	edit(func(d *appsv1.Deployment) { d.Finalizers = []string{"example.com/wait"} })
	require.NoError(t, c.Delete(live()))
	assert.Equal(t, []string{"Terminating web-north"}, waits(settle(t, c)))
	assert.Equal(t, []string{"0 web-north Processing"}, states(c))
}

func TestSomebodyElsesObject(t *testing.T) {
	c := load(t, alone(), application(north, settings, service), "apiVersion: v1\nkind: ConfigMap\nmetadata: {name: settings, namespace: shop}")
	report := settle(t, c)
	assert.Equal(t, []string{"create web"}, writes(report))
	assert.Equal(t, []string{"NotOwned settings"}, waits(report))

	require.NoError(t, plantest.Edit(c, kubeedge.EdgeApplicationKind, "shop", "app", func(app *kubeedge.EdgeApplication) {
		app.Spec.WorkloadTemplate.Manifests = app.Spec.WorkloadTemplate.Manifests[1:]
		app.Annotations[kubeedge.LastContainedResourcesAnnotation] = `[{"version":"v1","kind":"ConfigMap","namespace":"shop","name":"settings"},{}]`
	}))
	assert.Empty(t, writes(settle(t, c)), "the annotation alone deletes nothing")
	assert.NotContains(t, theApp(c).Annotations[kubeedge.LastContainedResourcesAnnotation], "settings")
}

func TestPruningGoesOn(t *testing.T) {
	refusing, options := true, alone()
	options.Intercept = func(_ string, step plan.Step) error {
		if refusing && step.Verb == plan.Delete && step.Ref.Name == "web-south" {
			return apierrors.NewBadRequest("not now")
		}
		return nil
	}
	c := load(t, options, application(twoGroups, web("web", ""), settings))
	settle(t, c)
	require.NoError(t, c.Delete(plantest.Get(c, kube.DeploymentKind, "shop", "web-north")))
	report := settle(t, c, application("targetNodeGroups: []", web("web", "")))
	assert.Equal(t, []string{"delete settings"}, writes(report))
	assert.Equal(t, []string{"WriteFailed web-south", "NoTarget app"}, waits(report))
	assert.Contains(t, theApp(c).Annotations[kubeedge.LastContainedResourcesAnnotation], "web-south")

	refusing = false
	report, err := c.Settle(t.Context())
	require.NoError(t, err)
	assert.Equal(t, []string{"delete web-south"}, writes(report))
	assert.Equal(t, "[]", theApp(c).Annotations[kubeedge.LastContainedResourcesAnnotation])
	assert.Equal(t, []kubeedge.ManifestStatus{{Condition: "Processing"}}, theApp(c).Status.WorkloadStatus)
}

func TestOldViews(t *testing.T) {
	c := load(t, alone(), application(north, web("web:1", "")))
	settle(t, c)
	old := theApp(c)
	settle(t, c, application(twoGroups, web("web:2", ""), settings))
	p, err := edge.ApplicationPlanner{}.Plan(t.Context(), exploretest.OldView(c, "EdgeApplication", old), appRequest)
	require.NoError(t, err)
	assert.Empty(t, p.Steps, "an old application rolls nothing back")

	require.NoError(t, c.Apply(objects(t, application(twoGroups, web("web:2", "")))...))
	p, err = edge.ApplicationPlanner{}.Plan(t.Context(), exploretest.OldView(c, "ConfigMap"), appRequest)
	require.NoError(t, err)
	assert.Equal(t, edge.ReasonPruned, p.Steps[0].Reason, "an object that the cache lacks is not forgotten")
}

func TestDeploymentState(t *testing.T) {
	for name, tc := range map[string]struct {
		status appsv1.DeploymentStatus
		want   string
	}{
		"rolled out":            {appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 2, UpdatedReplicas: 2, ReadyReplicas: 2, AvailableReplicas: 2}, "Available"},
		"old pods are ready":    {appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 2, UpdatedReplicas: 1, ReadyReplicas: 2, AvailableReplicas: 2}, "Processing"},
		"an unseen generation":  {appsv1.DeploymentStatus{Replicas: 2, UpdatedReplicas: 2, ReadyReplicas: 2, AvailableReplicas: 2}, "Processing"},
		"more ready than asked": {appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 3, UpdatedReplicas: 2, ReadyReplicas: 3, AvailableReplicas: 3}, "Processing"},
		"a surge with old pods": {appsv1.DeploymentStatus{ObservedGeneration: 1, Replicas: 4, UpdatedReplicas: 2, ReadyReplicas: 2, AvailableReplicas: 2}, "Processing"},
	} {
		c := load(t, alone(), application(north, web("web", "")))
		settle(t, c)
		require.NoError(t, plantest.Edit(c, kube.DeploymentKind, "shop", "web-north", func(d *appsv1.Deployment) { d.Status = tc.status }))
		settle(t, c)
		assert.Equal(t, []string{"0 web-north " + tc.want}, states(c), name)
	}
}

func TestClusterScopedManifests(t *testing.T) {
	const namespace = "{apiVersion: v1, kind: Namespace, metadata: {name: extra}}"
	assert.Equal(t, []string{"ClusterScoped extra"}, waits(settle(t, load(t, alone(), application("", namespace)))))

	c := load(t, plantest.Options{Planners: []plan.Planner{edge.ApplicationPlanner{AllowClusterScoped: true}}},
		application("", namespace, strings.Replace(namespace, "extra", "taken", 1)), "apiVersion: v1\nkind: Namespace\nmetadata: {name: taken}")
	assert.Equal(t, []string{"NotOwned taken"}, waits(settle(t, c)))
	assert.Equal(t, []string{"0 extra Available", "1 taken Processing"}, states(c))
	assert.Empty(t, plantest.Get(c, kube.NamespaceKind, "", "extra").OwnerReferences)
	assert.Empty(t, writes(settle(t, c, application(""))))
}

func TestOverridersAndWarnings(t *testing.T) {
	planner := edge.ApplicationPlanner{Override: override.Options{InitContainers: true}}
	c := load(t, plantest.Options{Planners: []plan.Planner{planner}}, application("targetNodeGroups: [{name: north, overriders: {"+
		"commandOverriders: [{containerName: init, operator: add, value: [sh]}], argsOverriders: [{containerName: typo, operator: add, value: [a]}], "+
		"envOverriders: [{containerName: init, operator: add, value: [{name: A}]}], resourcesOverriders: [{containerName: init, value: {claims: [{name: c}]}}]}}]",
		web("web", "initContainers: [{name: init}]")))
	var reasons []plan.Reason
	for _, warning := range settle(t, c).Warnings {
		reasons = append(reasons, warning.Reason)
	}
	assert.ElementsMatch(t, []plan.Reason{override.ReasonUnknownContainer, edge.ReasonEmptyTarget}, reasons)
	assert.Equal(t, parse[[]corev1.Container](t, "[{name: init, command: [sh], env: [{name: A}], resources: {claims: [{name: c}]}}]"),
		plantest.Get(c, kube.DeploymentKind, "shop", "web-north").Spec.Template.Spec.InitContainers)
}

func TestAListPastTheLimitIsHeld(t *testing.T) {
	var targets string
	for i := range 1000 {
		targets += fmt.Sprintf("{name: g%d}, ", i)
	}
	long := "{apiVersion: apps/v1, kind: Deployment, metadata: {name: " + strings.Repeat("a", 240) + "}}"
	report := settle(t, load(t, alone(), application("targetNodeGroups: ["+targets+"]", long)))
	assert.Empty(t, report.Steps)
	assert.Equal(t, []string{"TooLarge app"}, waits(report))
}

func TestApplicationsThatGetNoStep(t *testing.T) {
	c := load(t, alone(), application(north, settings))
	deleted := theApp(c)
	deleted.DeletionTimestamp = &metav1.Time{Time: c.Now()}
	p, err := edge.ApplicationPlanner{}.Plan(t.Context(), exploretest.OldView(c, "EdgeApplication", deleted), appRequest)
	require.NoError(t, err)
	assert.Zero(t, p)

	for seed := range int64(20) {
		random := apitest.Random(kubeedge.EdgeApplicationKind.KindInfo, 2*seed).(*kubeedge.EdgeApplication)
		random.Namespace, random.Name = "shop", "app"
		p, err := edge.ApplicationPlanner{}.Plan(t.Context(), exploretest.OldView(c, "EdgeApplication", random), appRequest)
		require.NoError(t, err)
		assert.Empty(t, p.Steps)
		assert.Equal(t, plan.ReasonInvalid, p.Waiting[0].Reason)
	}
}

func TestAMistypedKindPrunesNothing(t *testing.T) {
	const (
		claim = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}"
		job   = "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate}, spec: {template: {spec: {restartPolicy: Never, containers: [{name: m, image: m}]}}}}"
	)
	right := application(north, web("web:1", ""), claim, job)
	for name, tc := range map[string]struct{ meant, slip, held string }{
		"a claim":            {"apiVersion: v1,", "apiVersion: core/v1,", "data"},
		"a Deployment":       {"kind: Deployment", "kind: Deploymnet", "web-north"},
		"a Job that is gone": {"batch/v1", "bacth/v1", ""},
	} {
		t.Run(name, func(t *testing.T) {
			c := load(t, plantest.Options{}, right)
			settle(t, c)
			require.NoError(t, c.Delete(objects(t, "{apiVersion: batch/v1, kind: Job, metadata: {name: migrate, namespace: shop}}")...))
			settle(t, c)
			require.NoError(t, c.Apply(objects(t, strings.Replace(right, tc.meant, tc.slip, 1))...))

			// A server refuses the create, where this cluster would begin to serve the kind.
			for range 2 {
				planned, err := edge.ApplicationPlanner{}.Plan(t.Context(), c, appRequest)
				require.NoError(t, err)
				for _, step := range planned.Steps {
					if step.Verb != plan.Create && step.Verb != plan.Status {
						require.NoError(t, c.Write(t.Context(), step).Err)
					}
				}
				held := ""
				for _, wait := range planned.Waiting {
					if wait.Reason == plan.ReasonDeletionHeld {
						held += wait.Ref.Name
					}
				}
				assert.Equal(t, tc.held, held)
			}
			assert.Empty(t, writes(settle(t, c, right)))
		})
	}
}

func TestAMistypedGroupKeepsWhatRuns(t *testing.T) {
	group := func(name string) string {
		return "{apiVersion: apps.kubeedge.io/v1alpha1, kind: NodeGroup, metadata: {name: " + name + "}, spec: {nodes: [" + name + "]}}"
	}
	targeting := func(groups string) string { return application("targetNodeGroups: ["+groups+"]", web("web:1", "")) }
	for name, tc := range map[string]struct {
		change string
		writes []string
	}{
		"the name is corrected":  {targeting("{name: north}"), []string{"delete web-nrth"}},
		"the group is created":   {group("nrth"), []string{"delete web-north"}},
		"another target is real": {targeting("{name: nrth}, {name: south}"), []string{"create web-south", "delete web-north"}},
	} {
		t.Run(name, func(t *testing.T) {
			c := load(t, plantest.Options{}, group("north"), group("south"), targeting("{name: north}"))
			settle(t, c)
			report := settle(t, c, targeting("{name: nrth}"))
			assert.Equal(t, []string{"create web-nrth"}, writes(report))
			assert.Contains(t, fmt.Sprint(report.Waiting), "no target group exists")
			assert.Equal(t, tc.writes, writes(settle(t, c, tc.change)))
		})
	}
}

func TestADeploymentWithNoTargetSaysSo(t *testing.T) {
	report := settle(t, load(t, plantest.Options{}, application("", web("web:1", ""))))
	require.Len(t, report.Waiting, 1)
	assert.Equal(t, edge.ReasonNoTarget, report.Waiting[0].Reason)
}
