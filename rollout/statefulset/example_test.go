package statefulset_test

import (
	"context"
	"fmt"
	"path"
	"time"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/plantest"
	"github.com/kubeplan/kubeplan/rollout"
	"github.com/kubeplan/kubeplan/rollout/statefulset"
)

// A plain Reconcile updates a database behind a canary. Its leader goes last, and hands over first.
func ExamplePlan() {
	// On a real cluster this is driver.Connect(client, driver.Options{}).
	cluster := plantest.New(plantest.Options{Kinds: []plan.KindInfo{databaseKind.KindInfo}})
	leader := "db-2"
	handOver := func(_ context.Context, in statefulset.HookInput) (statefulset.HookResult, error) {
		if in.Name != leader {
			return statefulset.Done(), nil
		}
		leader = "db-0"
		fmt.Println("db-0 takes the lead")
		return statefulset.Wait("it has been asked to hand over"), nil
	}

	reconcile := func(ctx context.Context, db *Database, now time.Time) ([]plan.Result, error) {
		result, err := statefulset.Plan(ctx, cluster, statefulset.Input{
			Owner: db, OwnerKind: databaseKind.GVK, Now: now,
			Desired: &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: db.Name}, Spec: db.Spec.StatefulSetSpec},
			Status:  db.Status.Rollout, Conditions: db.Status.Conditions,

			Pace:   rollout.Pace{Order: rollout.Last(leader)},
			Stages: []rollout.Stage{{Members: intstr.FromInt32(1), Soak: 10 * time.Minute}},
			Hooks:  statefulset.Hooks{BeforeStop: handOver},
		})
		if err != nil {
			return nil, err
		}
		after := *db
		after.Status = DatabaseStatus{ObservedGeneration: db.Generation, Rollout: result.Status, Conditions: result.Conditions}
		var p plan.Plan
		p.Add(databaseKind.Status(db, &after))
		p.Append(result.Plan)
		return plan.Execute(ctx, cluster, p), nil
	}

	ctx := context.Background()
	must(cluster.Load(append(infrastructure(), database())...))
	for minute := range 20 {
		if minute == 2 {
			must(change(cluster, image("2")))
		}
		results, err := reconcile(ctx, plantest.Get(cluster, databaseKind, "shop", "db"), cluster.Now())
		must(err)
		for _, result := range results {
			if result.Step.Verb != plan.Status {
				fmt.Printf("minute %d: %s %s\n", minute, result.Step.Verb, result.Step.Ref)
			}
		}
		_, err = cluster.Advance(ctx, time.Minute)
		must(err)
	}
	// Output:
	// minute 0: create StatefulSet shop/db
	// minute 1: create PodDisruptionBudget shop/db-drain
	// minute 2: patch StatefulSet shop/db
	// minute 4: delete Pod shop/db-1
	// minute 16: delete Pod shop/db-0
	// db-0 takes the lead
	// minute 18: delete Pod shop/db-2
}

// A planner adds what Plan needs to its own access, from which driver.Rules derives RBAC.
func ExampleInfo() {
	info := statefulset.Info(plan.Info{
		Name: "database", For: []plan.KindInfo{databaseKind.KindInfo}, Writes: []plan.Access{databaseKind.Allow(plan.Status)},
	})
	for _, access := range info.Writes {
		fmt.Println(path.Join(access.Kind.Resource, access.Subresource), access.Verbs)
	}
	// Output:
	// databases [status]
	// statefulsets [create patch delete]
	// pods [patch delete]
	// pods/resize [patch]
	// persistentvolumeclaims [patch]
	// controllerrevisions [patch delete]
	// poddisruptionbudgets [create patch delete]
}

func must(err error) {
	if err != nil {
		panic(err)
	}
}
