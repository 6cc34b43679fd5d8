package driver_test

import (
	"context"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client/config"
	"sigs.k8s.io/controller-runtime/pkg/client/fake"
	"sigs.k8s.io/controller-runtime/pkg/manager"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

var role = plan.NewProbe[string]("role")

// askRole would speak the application's protocol.
func askRole(context.Context, plan.Ref) (string, error) { return "leader", nil }

// labeller gives each pod a label with the role that it says it has.
type labeller struct{}

func (labeller) Info() plan.Info {
	return plan.Info{Name: "labeller", For: []plan.KindInfo{kube.PodKind.KindInfo}, Writes: []plan.Access{kube.PodKind.Allow(plan.Patch)}}
}

func (labeller) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, _ error) {
	pod, found, err := kube.PodKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil || !found {
		return p, err
	}
	answer, err := role.Read(ctx, r, req.Ref)
	if err != nil {
		return p, err
	}
	after := pod.DeepCopy()
	metav1.SetMetaDataLabel(&after.ObjectMeta, "role", answer)
	p.Add(kube.PodKind.Patch(pod, after).Because("RoleChanged", "it is the %s", answer))
	return p, nil
}

// This one needs a cluster, so it is only compiled.
func ExampleRegister() {
	mgr, err := manager.New(config.GetConfigOrDie(), manager.Options{})
	if err != nil {
		panic(err)
	}
	if err := driver.Register(mgr, labeller{}, driver.Options{Probes: []plan.Prober{role.By(askRole)}}); err != nil {
		panic(err)
	}
	if err := mgr.Start(context.Background()); err != nil {
		panic(err)
	}
}

func ExampleRun() {
	ctx, c := context.Background(), fake.NewFakeClient(&corev1.Pod{ObjectMeta: named("db-0")})

	// This is the body of a Reconcile.
	result, err := driver.Run(ctx, c, labeller{}, kube.PodKind.Ref("default", "db-0"), driver.Options{
		Probes: []plan.Prober{role.By(askRole)},
		Now:    func() time.Time { return time.Unix(0, 0) },
	})

	pod, _, _ := kube.PodKind.Get(ctx, driver.Connect(c, driver.Options{}), "default", "db-0")
	fmt.Println(pod.Labels, result.RequeueAfter, err)
	// Output: map[role:leader] 30s <nil>
}

// A Reconcile with no planner can use probes and actions too.
func ExampleConnect() {
	stepDown := plan.NewAction[string]("step-down")
	ctx, pod := context.Background(), &corev1.Pod{ObjectMeta: named("db-0")}
	conn := driver.Connect(fake.NewFakeClient(pod), driver.Options{
		Probes: []plan.Prober{role.By(askRole)},
		Actions: []plan.Actor{stepDown.By(func(_ context.Context, leader plan.Ref, successor string) error {
			fmt.Println(leader.Name, "hands over to", successor)
			return nil
		})},
	})

	answer, err := role.Read(ctx, conn, kube.PodKind.RefOf(pod))
	if err != nil {
		panic(err)
	}
	var p plan.Plan
	if answer == "leader" {
		p.Add(stepDown.Do(kube.PodKind.RefOf(pod), "db-1"))
	}
	p.Add(kube.PodKind.Evict(pod))
	for _, result := range plan.Execute(ctx, conn, p) {
		fmt.Println(result.Step.Verb, result.Outcome)
	}
	// Output:
	// db-0 hands over to db-1
	// act Done
	// evict Done
}

func ExampleRules() {
	for _, rule := range driver.Rules(labeller{}) {
		fmt.Println(rule.Resources, rule.Verbs)
	}
	// Output:
	// [events] [create patch]
	// [pods] [get list patch watch]
}
