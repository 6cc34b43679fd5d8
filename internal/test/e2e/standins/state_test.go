package standins_test

import (
	"cmp"
	"fmt"
	"regexp"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/base/tree"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

var comparedKinds = []plan.KindInfo{
	kube.StatefulSetKind.KindInfo, kube.PodKind.KindInfo, kube.PersistentVolumeClaimKind.KindInfo, kube.ControllerRevisionKind.KindInfo,
	kube.DeploymentKind.KindInfo, kube.ReplicaSetKind.KindInfo, kube.DaemonSetKind.KindInfo, kube.JobKind.KindInfo, kube.ServiceKind.KindInfo,
}

type knownDifference struct {
	why string
	// fields matches "KIND/NAME FIELD".
	fields *regexp.Regexp
	// while, if set, is a field that the real cluster must have.
	while string
}

// knownDifferences are those that docs/testing.md lists.
var knownDifferences = []knownDifference{
	{why: "a Deployment makes no ReplicaSet or pod, and a Job no pod", fields: regexp.MustCompile(`^(ReplicaSet/web|Pod/web|Pod/once)-`)},
	{why: "Deployments and DaemonSets do not number their templates", fields: regexp.MustCompile(
		`^(Deployment|DaemonSet)/.*\.annotations\.(deployment\.kubernetes\.io/revision|deprecated\.daemonset\.template\.generation)$`)},
	{why: "conditions have other messages", fields: regexp.MustCompile(`\.conditions\[\w+\]\.message$`)},
	{why: "every kind has a generation", fields: regexp.MustCompile(`^(ControllerRevision|PersistentVolumeClaim|Service)/.* \.metadata\.generation$`)},
	{why: "a claim gets its finalizer when it is deleted", fields: regexp.MustCompile(`^PersistentVolumeClaim/.* \.metadata\.finalizers`)},
	{why: "admission adds nothing to pods", fields: regexp.MustCompile(`^Pod/.* \.spec\.(priority|preemptionPolicy|tolerations)`)},
	{why: "a Service has no IP families", fields: regexp.MustCompile(`^Service/.* \.spec\.(clusterIPs|ipFamilies|ipFamilyPolicy)`)},
	{why: "a ReplicaSet has no status", fields: regexp.MustCompile(`^ReplicaSet/.* \.status\.`)},
	{why: "a Job's status is only its end", fields: regexp.MustCompile(
		`^Job/.* \.status\.(ready|terminating|completedIndexes|conditions\[(Suspended\]|SuccessCriteriaMet\]|Complete\]\.reason))`)},
	{
		why:    "a StatefulSet that is being deleted makes no revision",
		fields: regexp.MustCompile(`^ControllerRevision/|^StatefulSet/db \.status\.(current|update)`),
		while:  "StatefulSet/db .metadata.deletionTimestamp",
	},
}

// state is every field of every object in a namespace.
type state struct {
	fields map[string]string
	uids   sets.Set[types.UID]
}

// arbitrary matches the values that no two clusters share: UIDs, times, addresses and container IDs.
var arbitrary = regexp.MustCompile(`[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}|^\d{4}-\d\d-\d\dT.*Z$|^10(\.\d+){3}$|^containerd://.*`)

// stateOf also notes which objects the state before did not have, so that a needless restart shows.
func stateOf(objects []plan.Object, before state) (state, error) {
	s := state{fields: map[string]string{}, uids: sets.New[types.UID]()}
	for _, obj := range objects {
		fields, err := runtime.DefaultUnstructuredConverter.ToUnstructured(obj)
		if err != nil {
			return s, err
		}
		name := obj.GetObjectKind().GroupVersionKind().Kind + "/" + obj.GetName() + " "
		s.add(name, fields)
		s.fields[name+"is new"] = strconv.FormatBool(!before.uids.Has(obj.GetUID()))
		s.uids.Insert(obj.GetUID())
	}
	return s, nil
}

func (s state) add(at string, value any) {
	switch value := value.(type) {
	case map[string]any:
		for key, item := range value {
			switch key {
			case "resourceVersion", "managedFields", retryLabel:
			case "conditions", "volumes":
				// Their order means nothing, and that of a StatefulSet's volumes is random.
				for _, entry := range tree.MapsAt(value, key) {
					s.add(fmt.Sprintf("%s.%s[%s]", at, key, cmp.Or(tree.TextAt(entry, "type"), tree.TextAt(entry, "name"))), entry)
				}
			default:
				s.add(at+"."+key, item)
			}
		}
	case []any:
		for i, item := range value {
			s.add(fmt.Sprintf("%s[%d]", at, i), item)
		}
	case string:
		s.fields[at] = arbitrary.ReplaceAllString(value, "*")
	case nil:
	default:
		s.fields[at] = fmt.Sprint(value)
	}
}

// compare words each difference that is not known, and names the known ones that it met.
func compare(server, memory state) (differences, known []string) {
	met := sets.New[string]()
	unknown := sets.New[string]()
	check := func(field string) {
		want, got := server.fields[field], memory.fields[field]
		if want == got {
			return
		}
		for _, difference := range knownDifferences {
			if difference.fields.MatchString(field) && (difference.while == "" || server.fields[difference.while] != "") {
				met.Insert(difference.why)
				return
			}
		}
		if object, _, _ := strings.Cut(field, " "); server.fields[object+" is new"] == "" {
			unknown.Insert(object + " is only in plantest")
			return
		} else if memory.fields[object+" is new"] == "" {
			unknown.Insert(object + " is missing in plantest")
			return
		}
		unknown.Insert(fmt.Sprintf("%s is %q, and %q in plantest", field, want, got))
	}
	for field := range server.fields {
		check(field)
	}
	for field := range memory.fields {
		check(field)
	}
	return sets.List(unknown), sets.List(met)
}
