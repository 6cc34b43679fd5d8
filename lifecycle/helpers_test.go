package lifecycle_test

import (
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/kubeplan/kubeplan/lifecycle"
	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

const (
	domain   = "podopslifecycle.kusionstack.io"
	balancer = "prot." + domain + "/balancer"
)

var (
	now     = time.Date(2026, time.January, 1, 0, 0, 0, 0, time.UTC)
	earlier = strconv.FormatInt(now.Add(-time.Minute).UnixNano(), 10)
)

// builder makes a controlled, gated and Ready pod whose gate is open.
type builder struct{ *corev1.Pod }

// pod takes its lifecycle labels in the short form that [labelsOf] returns.
func pod(labels string) builder {
	p := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{
		Namespace: "shop", Name: "web", Labels: map[string]string{kusion.ControlledByKusionStackLabelKey: "true", "app": "web"},
	}}
	for _, label := range strings.Fields(labels) {
		key, value, given := strings.Cut(label, "=")
		if !given {
			value = earlier
		}
		if prefix, id, ok := strings.Cut(key, "/"); ok {
			p.Labels[prefix+"."+domain+"/"+id] = value
		} else {
			p.Labels[domain+"/"+key] = value
		}
	}
	return builder{lifecycle.OptIn(p)}.condition(corev1.PodReady, "True").gate("True")
}

// labelsOf lists the lifecycle labels without their domain, and without times.
func labelsOf(p *corev1.Pod) []string {
	short := []string{}
	for _, key := range slices.Sorted(maps.Keys(p.Labels)) {
		if !strings.Contains(key, domain) {
			continue
		}
		label := strings.TrimPrefix(strings.Replace(key, "."+domain, "", 1), domain+"/")
		if strings.Contains(key, "operation-type") {
			label += "=" + p.Labels[key]
		}
		short = append(short, label)
	}
	return short
}

func (b builder) condition(kind corev1.PodConditionType, status corev1.ConditionStatus) builder {
	b.Status.Conditions = slices.DeleteFunc(b.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind })
	if status != "" {
		b.Status.Conditions = append(b.Status.Conditions, corev1.PodCondition{Type: kind, Status: status})
	}
	return b
}

func (b builder) gate(status corev1.ConditionStatus) builder {
	return b.condition(kusion.ReadinessGatePodServiceReady, status)
}

func (b builder) unready() builder { return b.condition(corev1.PodReady, "False") }

func (b builder) closed() builder { return b.gate("False").unready() }

// closedSince closes the gate, and leaves the pod Ready.
func (b builder) closedSince(ago time.Duration) builder {
	b.gate("False")
	b.Status.Conditions[len(b.Status.Conditions)-1].LastTransitionTime = metav1.NewTime(now.Add(-ago))
	return b
}

func (b builder) ungated() builder {
	b.Spec.ReadinessGates = nil
	return b.gate("")
}

func (b builder) finalizer(name string) builder {
	b.Finalizers = append(b.Finalizers, name)
	return b
}

func (b builder) annotated(key, value string) builder {
	metav1.SetMetaDataAnnotation(&b.ObjectMeta, key, value)
	return b
}

func (b builder) expecting(text string) builder {
	return b.annotated(kusion.PodAvailableConditionsAnnotation, text)
}

func (b builder) label(key, value string) builder {
	b.Labels[key] = value
	return b
}

func (b builder) terminating() builder {
	b.DeletionTimestamp = &metav1.Time{Time: now}
	return b
}

func (b builder) uncontrolled() builder {
	return b.label(kusion.ControlledByKusionStackLabelKey, "True")
}
