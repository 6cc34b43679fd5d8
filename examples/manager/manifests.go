package main

import (
	"fmt"
	"io"
	"slices"
	"strings"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/sets"
	"sigs.k8s.io/yaml"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/crds"
)

// appName names the manager's Lease, ServiceAccount and roles.
const appName = "kubeplan-manager"

const printInstall = "install"

func printManifests(w io.Writer, o options, planners []plan.Planner) (err error) {
	var objects []plan.Object
	var note string
	switch o.print {
	case printInstall:
		if len(splitList(o.planners)) == 0 {
			planners, note = withoutAnyKind(planners)
		}
		objects, err = installation(o, planners)
	case "crds":
		objects, err = definitions(planners)
	case "rbac":
		objects = append(namespaceOf(o), roles(o.namespace, planners)...)
	default:
		err = fmt.Errorf("--print: %q must be install, crds or rbac", o.print)
	}
	if err != nil {
		return err
	}
	if _, err := io.WriteString(w, note); err != nil {
		return err
	}
	for _, obj := range objects {
		data, err := yaml.Marshal(obj)
		if err != nil {
			return err
		}
		if _, err := fmt.Fprintf(w, "---\n%s", data); err != nil {
			return err
		}
	}
	return nil
}

// withoutAnyKind leaves out the planners that need rights to every resource, with those that
// only feed them, and returns a comment that says so.
func withoutAnyKind(planners []plan.Planner) (kept []plan.Planner, note string) {
	groups := sets.New[string]()
	for _, planner := range planners {
		if info := planner.Info(); info.AnyKind {
			groups.Insert(groupsOf(info)...)
		}
	}
	var left []plan.Planner
	for _, planner := range planners {
		if info := planner.Info(); info.AnyKind || groups.HasAny(groupsOf(info)...) {
			left = append(left, planner)
		} else {
			kept = append(kept, planner)
		}
	}
	return kept, "# These planners are left out, as they need rights to every resource or serve one that does. Name them with --planners:\n# " +
		strings.Join(names(left), ", ") + "\n"
}

// groupsOf returns the API groups of the custom kinds that a planner is for.
func groupsOf(info plan.Info) (groups []string) {
	for _, kind := range info.For {
		if strings.Contains(kind.GVK.Group, ".") {
			groups = append(groups, kind.GVK.Group)
		}
	}
	return groups
}

// definitions returns the CRDs of the kinds that the planners name.
func definitions(planners []plan.Planner) ([]plan.Object, error) {
	var needed []string
	for _, planner := range planners {
		for _, kind := range planner.Info().Kinds() {
			needed = append(needed, kind.Resource+"."+kind.GVK.Group)
		}
	}
	all, err := crds.Load()
	var objects []plan.Object
	for _, definition := range all {
		if slices.Contains(needed, definition.GetName()) {
			objects = append(objects, definition)
		}
	}
	return objects, err
}

// roles returns a ServiceAccount with the planners' rights, and the right to its Lease.
func roles(namespace string, planners []plan.Planner) []plan.Object {
	rbac := func(kind string) metav1.TypeMeta {
		return metav1.TypeMeta{APIVersion: rbacv1.SchemeGroupVersion.String(), Kind: kind}
	}
	global, local := metav1.ObjectMeta{Name: appName}, metav1.ObjectMeta{Name: appName, Namespace: namespace}
	account := []rbacv1.Subject{{Kind: rbacv1.ServiceAccountKind, Name: appName, Namespace: namespace}}
	return []plan.Object{
		&corev1.ServiceAccount{TypeMeta: metav1.TypeMeta{APIVersion: "v1", Kind: rbacv1.ServiceAccountKind}, ObjectMeta: local},
		&rbacv1.ClusterRole{TypeMeta: rbac("ClusterRole"), ObjectMeta: global, Rules: driver.Rules(planners...)},
		&rbacv1.ClusterRoleBinding{
			TypeMeta: rbac("ClusterRoleBinding"), ObjectMeta: global, Subjects: account,
			RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "ClusterRole", Name: appName},
		},
		&rbacv1.Role{TypeMeta: rbac("Role"), ObjectMeta: local, Rules: []rbacv1.PolicyRule{
			{APIGroups: []string{coordinationv1.GroupName}, Resources: []string{"leases"}, Verbs: []string{"get", "create", "update"}},
		}},
		&rbacv1.RoleBinding{
			TypeMeta: rbac("RoleBinding"), ObjectMeta: local, Subjects: account,
			RoleRef: rbacv1.RoleRef{APIGroup: rbacv1.GroupName, Kind: "Role", Name: appName},
		},
	}
}
