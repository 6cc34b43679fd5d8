package plantest_test

import (
	"context"
	"fmt"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/types/kube"
)

// Volumes is a planner like any other. Here it is the only stand-in; give it to
// driver.Register to bind the claims of an API server.
func ExampleVolumes() {
	cluster := plantest.New(plantest.Options{NoBuiltInStandIns: true, StandIns: []plan.Planner{plantest.Volumes{}}})
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "data"}}
	claim.Spec.Resources.Requests = corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("10Gi")}
	if err := cluster.Load(claim); err != nil {
		panic(err)
	}
	if _, err := cluster.Settle(context.Background()); err != nil {
		panic(err)
	}
	status := plantest.Get(cluster, kube.PersistentVolumeClaimKind, "shop", "data").Status
	fmt.Println(status.Phase, status.Capacity.Storage())
	// Output: Bound 10Gi
}
