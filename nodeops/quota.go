package nodeops

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	resourcehelper "k8s.io/component-helpers/resource"

	"github.com/kubeplan/kubeplan/plan"
)

var quotaKind = plan.NewKind[*corev1.ResourceQuota](plan.KindInfo{
	GVK: corev1.SchemeGroupVersion.WithKind("ResourceQuota"), Resource: "resourcequotas", StatusSubresource: true,
})

// quotasAgainst names the ResourceQuotas that may refuse the pod's replacement. That takes
// what the pod gave up, so only a quota that is exceeded can refuse it. A successor that
// starts first needs as much again. Scopes are not looked at, so this is never a sure No.
func (v *view) quotasAgainst(pod *corev1.Pod, startsFirst bool) (names []string) {
	for _, quota := range v.quotas[pod.Namespace] {
		for name, hard := range quota.Status.Hard {
			used := quota.Status.Used[name].DeepCopy()
			if !startsFirst && used.Cmp(hard) <= 0 {
				continue
			}
			charge := chargeOf(pod, name)
			if startsFirst {
				used.Add(charge)
			}
			if !charge.IsZero() && used.Cmp(hard) > 0 {
				names = append(names, "ResourceQuota "+quota.Name+", which has too little left")
				break
			}
		}
	}
	slices.Sort(names)
	return names
}

// chargeOf returns what a pod counts under one name of a quota.
func chargeOf(pod *corev1.Pod, name corev1.ResourceName) resource.Quantity {
	if name == corev1.ResourcePods || name == "count/pods" {
		return *resource.NewQuantity(1, resource.DecimalSI)
	}
	if limited, isLimit := strings.CutPrefix(string(name), "limits."); isLimit {
		return resourcehelper.PodLimits(pod, resourcehelper.PodResourcesOptions{})[corev1.ResourceName(limited)]
	}
	requested := strings.TrimPrefix(string(name), corev1.DefaultResourceRequestsPrefix)
	return resourcehelper.PodRequests(pod, resourcehelper.PodResourcesOptions{})[corev1.ResourceName(requested)]
}
