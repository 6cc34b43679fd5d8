package stored

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/types/kube"
)

// servicePlanner stands for a user's planner. It applies a Service for each ConfigMap, with its data as labels.
type servicePlanner struct{}

func (servicePlanner) Info() plan.Info {
	return plan.Info{
		Name: "services", For: []plan.KindInfo{kube.ConfigMapKind.KindInfo}, Reads: []plan.KindInfo{kube.ServiceKind.KindInfo},
		Writes: []plan.Access{kube.ServiceKind.Allow(plan.Create, plan.Patch)},
	}
}

func (servicePlanner) Plan(ctx context.Context, r plan.Reader, req plan.Request) (p plan.Plan, err error) {
	settings, found, err := kube.ConfigMapKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if !found {
		return p, err
	}
	live, _, err := kube.ServiceKind.Get(ctx, r, req.Ref.Namespace, req.Ref.Name)
	if err != nil {
		return p, err
	}
	p.Add(kube.ServiceKind.Apply(live, &corev1.Service{
		ObjectMeta: metav1.ObjectMeta{Namespace: settings.Namespace, Name: settings.Name, Labels: settings.Data},
		Spec:       corev1.ServiceSpec{Ports: []corev1.ServicePort{{Port: 5432}}},
	}))
	return p, nil
}
