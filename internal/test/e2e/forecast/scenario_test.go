package forecast_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	clusterLabel = "example.com/cluster"
	csiDriver    = "disk.example.com"
	crashImage   = "example.com/crash:1"
	lowPriority  = "low"
	highPriority = "high"
)

// scenario is a cluster and a drain of it. Many share one control plane without meeting:
// each has its own namespace, nodes and topology keys, and its pods select its nodes.
type scenario struct {
	name   string
	random *rand.Rand
	// tight scenarios request 60 to 85% of their CPU.
	tight     bool
	zones     int
	nodes     []*corev1.Node
	workloads []*workload
	objects   []client.Object
	drain     []string
	atOnce    bool
}

type workload struct {
	name, trait string
	replicas    int32
	spec        corev1.PodSpec
	// volume, if set, makes it a StatefulSet, and completes the volume of each of its pods.
	volume   func(*corev1.PersistentVolume)
	stateful bool
	// resize, if set, is why the kubelet holds back a resize of one of its pods.
	resize string
}

func (s *scenario) zoneKey() string { return s.name + ".example.com/zone" }
func (s *scenario) hostKey() string { return s.name + ".example.com/host" }
func (s *scenario) zone() string    { return fmt.Sprint("z", s.random.IntN(s.zones)) }
func (s *scenario) node() string    { return s.nodes[s.random.IntN(len(s.nodes))].Name }

func selecting(app string) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{"app": app}}
}

func (w *workload) spread(key string) *corev1.TopologySpreadConstraint {
	w.spec.TopologySpreadConstraints = append(w.spec.TopologySpreadConstraints, corev1.TopologySpreadConstraint{
		TopologyKey: key, MaxSkew: 1, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selecting(w.name),
	})
	return &w.spec.TopologySpreadConstraints[len(w.spec.TopologySpreadConstraints)-1]
}

func (w *workload) avoid(app, key string) {
	w.spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: key, LabelSelector: selecting(app)}},
	}}
}

func (w *workload) join(app, key string) {
	w.spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
		RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: key, LabelSelector: selecting(app)}},
	}}
}

func tie(volume *corev1.PersistentVolume, key, value string) {
	volume.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
		MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}},
	}}}}
}

type trait struct {
	name  string
	apply func(*scenario, *workload)
}

var traits = []trait{
	{"no constraint", func(*scenario, *workload) {}},
	{"zone spread", func(s *scenario, w *workload) { w.spread(s.zoneKey()) }},
	{"host spread", func(s *scenario, w *workload) { w.spread(s.hostKey()) }},
	{"zone and host spread", func(s *scenario, w *workload) {
		w.spread(s.zoneKey())
		w.spread(s.hostKey()).MaxSkew = 2
	}},
	{"nodeTaintsPolicy", func(s *scenario, w *workload) {
		w.spread([]string{s.zoneKey(), s.hostKey()}[s.random.IntN(2)]).NodeTaintsPolicy = ptr.To(corev1.NodeInclusionPolicyHonor)
	}},
	{"nodeAffinityPolicy", func(s *scenario, w *workload) {
		w.spec.NodeSelector[s.zoneKey()] = s.zone()
		w.spread(s.hostKey()).NodeAffinityPolicy = ptr.To([]corev1.NodeInclusionPolicy{corev1.NodeInclusionPolicyIgnore, corev1.NodeInclusionPolicyHonor}[s.random.IntN(2)])
	}},
	{"minDomains", func(s *scenario, w *workload) {
		spread := w.spread(s.zoneKey())
		spread.MinDomains, spread.NodeTaintsPolicy = ptr.To[int32](3), ptr.To(corev1.NodeInclusionPolicyHonor)
	}},
	{"matchLabelKeys", func(s *scenario, w *workload) {
		spread := w.spread(s.zoneKey())
		spread.LabelSelector = &metav1.LabelSelector{MatchExpressions: []metav1.LabelSelectorRequirement{{Key: "app", Operator: metav1.LabelSelectorOpExists}}}
		spread.MatchLabelKeys = []string{appsv1.DefaultDeploymentUniqueLabelKey}
	}},
	{"host anti-affinity", func(s *scenario, w *workload) { w.avoid(w.name, s.hostKey()) }},
	{"zone anti-affinity", func(s *scenario, w *workload) {
		w.replicas = min(w.replicas, int32(s.zones))
		w.avoid(w.name, s.zoneKey())
	}},
	{"anti-affinity to another", func(s *scenario, w *workload) { w.avoid("w0", s.hostKey()) }},
	{"host affinity", func(s *scenario, w *workload) { w.join("w0", s.hostKey()) }},
	{"zone affinity", func(s *scenario, w *workload) { w.join("w0", s.zoneKey()) }},
	{"zone selector", func(s *scenario, w *workload) { w.spec.NodeSelector[s.zoneKey()] = s.zone() }},
	{"host port", func(_ *scenario, w *workload) {
		w.spec.Containers[0].Ports = []corev1.ContainerPort{{ContainerPort: 80, HostPort: 80}}
	}},
	{"zonal volume", func(s *scenario, w *workload) {
		w.volume = func(v *corev1.PersistentVolume) { tie(v, s.zoneKey(), s.zone()) }
	}},
	{"volume with a zone label", func(s *scenario, w *workload) {
		w.volume = func(v *corev1.PersistentVolume) { v.Labels[corev1.LabelTopologyZone] = s.zone() }
	}},
	{"local volume", func(s *scenario, w *workload) {
		w.replicas = 1
		w.volume = func(v *corev1.PersistentVolume) { tie(v, corev1.LabelHostname, s.node()) }
	}},
	{"attach limit", func(s *scenario, w *workload) {
		w.replicas = int32(len(s.nodes) + s.random.IntN(3))
		w.volume = func(*corev1.PersistentVolume) {}
	}},
	{"ReadWriteOncePod", func(_ *scenario, w *workload) {
		w.volume = func(v *corev1.PersistentVolume) {
			v.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOncePod}
		}
	}},
	{"nodeName", func(s *scenario, w *workload) {
		w.replicas, w.spec.NodeName = 1, s.node()
		w.spec.Containers[0].Resources.Requests = nil
	}},
	{"crash loop", func(s *scenario, w *workload) {
		w.spec.Containers[0].Image, w.stateful = crashImage, s.random.IntN(4) == 0
	}},
	{"resize", func(s *scenario, w *workload) {
		w.resize = []string{corev1.PodReasonInfeasible, corev1.PodReasonDeferred}[s.random.IntN(2)]
	}},
	{"low priority", func(_ *scenario, w *workload) { w.spec.PriorityClassName = lowPriority }},
	{"high priority", func(_ *scenario, w *workload) { w.spec.PriorityClassName = highPriority }},
}

func newScenario(seed int) *scenario {
	random := rand.New(rand.NewPCG(uint64(seed), 20))
	s := &scenario{name: fmt.Sprint("c", seed), random: random, tight: seed%3 == 0, zones: 2 + random.IntN(2)}
	for i := range 3 + random.IntN(4) {
		s.addNode(i)
	}
	var pods int32
	for i := range 1 + random.IntN(3) {
		w := &workload{name: fmt.Sprint("w", i), replicas: 1 + random.Int32N(5), spec: corev1.PodSpec{
			NodeSelector: map[string]string{clusterLabel: s.name},
			Containers:   []corev1.Container{{Name: "app", Image: "example.com/app:1", Resources: corev1.ResourceRequirements{Requests: cpu(100)}}},
		}}
		// The first trait comes in turn, so that a short run has most of them.
		t := traits[random.IntN(len(traits))]
		if i == 0 {
			t = traits[seed*7%len(traits)]
		}
		w.trait = t.name
		t.apply(s, w)
		s.workloads, pods = append(s.workloads, w), pods+w.replicas
	}
	requested := int64(len(s.nodes)) * nodeCPU * (60 + random.Int64N(26)) / 100
	for _, w := range s.workloads {
		if requests := &w.spec.Containers[0].Resources.Requests; s.tight && *requests != nil {
			*requests = cpu(min(requested/int64(pods)*(75+random.Int64N(51))/100, nodeCPU*3/4))
		}
		s.addWorkload(w)
	}
	for _, i := range random.Perm(len(s.nodes))[:1+random.IntN(2)] {
		s.drain = append(s.drain, s.nodes[i].Name)
	}
	slices.Sort(s.drain)
	s.atOnce = len(s.drain) > 1 && random.IntN(2) == 0
	return s
}

const nodeCPU = 4000

func cpu(millis int64) corev1.ResourceList {
	return corev1.ResourceList{corev1.ResourceCPU: *resource.NewMilliQuantity(millis, resource.DecimalSI)}
}

func (s *scenario) meta(name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Name: name, Namespace: s.name, Labels: map[string]string{clusterLabel: s.name}}
}

func (s *scenario) addNode(i int) {
	name, zone := fmt.Sprint(s.name, "-n", i), fmt.Sprint("z", i%s.zones)
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{
		clusterLabel: s.name, corev1.LabelHostname: name, s.hostKey(): name, corev1.LabelTopologyZone: zone, s.zoneKey(): zone,
	}}}
	node.Status.Allocatable = cpu(nodeCPU)
	node.Status.Allocatable[corev1.ResourcePods] = resource.MustParse("110")
	node.Status.Capacity = node.Status.Allocatable
	node.Status.Conditions = []corev1.NodeCondition{{Type: corev1.NodeReady, Status: corev1.ConditionTrue, LastHeartbeatTime: metav1.Now()}}
	csiNode := &storagev1.CSINode{ObjectMeta: metav1.ObjectMeta{Name: name, Labels: map[string]string{clusterLabel: s.name}}}
	csiNode.Spec.Drivers = []storagev1.CSINodeDriver{{Name: csiDriver, NodeID: name, Allocatable: &storagev1.VolumeNodeResources{Count: ptr.To[int32](2)}}}
	s.nodes, s.objects = append(s.nodes, node), append(s.objects, node, csiNode)
}

func (s *scenario) addWorkload(w *workload) {
	template := corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: selecting(w.name).MatchLabels}, Spec: w.spec}
	if w.stateful = w.stateful || w.volume != nil; w.stateful {
		set := &appsv1.StatefulSet{ObjectMeta: s.meta(w.name), Spec: appsv1.StatefulSetSpec{Replicas: &w.replicas, Selector: selecting(w.name), Template: template}}
		if s.random.IntN(2) == 0 {
			set.Spec.PodManagementPolicy = appsv1.ParallelPodManagement
		}
		for i := 0; w.volume != nil && i < int(w.replicas); i++ {
			claim := s.addVolume(fmt.Sprintf("data-%s-%d", w.name, i), w.volume)
			set.Spec.VolumeClaimTemplates = []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: claim.Spec}}
		}
		s.objects = append(s.objects, set)
	} else {
		s.objects = append(s.objects, &appsv1.Deployment{
			ObjectMeta: s.meta(w.name), Spec: appsv1.DeploymentSpec{Replicas: &w.replicas, Selector: selecting(w.name), Template: template},
		})
	}
	budget := &policyv1.PodDisruptionBudget{ObjectMeta: s.meta(w.name), Spec: policyv1.PodDisruptionBudgetSpec{Selector: selecting(w.name)}}
	switch s.random.IntN(6) {
	case 0, 1:
		return
	case 2:
		budget.Spec.MinAvailable = ptr.To(intstr.FromString("50%"))
	case 3:
		budget.Spec.UnhealthyPodEvictionPolicy = ptr.To(policyv1.AlwaysAllow)
		fallthrough
	default:
		budget.Spec.MaxUnavailable = ptr.To(intstr.FromInt32(1))
	}
	s.objects = append(s.objects, budget)
}

// addVolume adds a claim and a volume that are bound to each other.
func (s *scenario) addVolume(claimName string, complete func(*corev1.PersistentVolume)) *corev1.PersistentVolumeClaim {
	size := corev1.ResourceList{corev1.ResourceStorage: resource.MustParse("1Gi")}
	volume := &corev1.PersistentVolume{ObjectMeta: s.meta(s.name + "-" + claimName), Spec: corev1.PersistentVolumeSpec{
		Capacity: size, AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}, ClaimRef: &corev1.ObjectReference{Namespace: s.name, Name: claimName},
	}}
	volume.Namespace, volume.Spec.CSI = "", &corev1.CSIPersistentVolumeSource{Driver: csiDriver, VolumeHandle: volume.Name}
	complete(volume)
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: s.meta(claimName), Spec: corev1.PersistentVolumeClaimSpec{
		AccessModes: volume.Spec.AccessModes, VolumeName: volume.Name, Resources: corev1.VolumeResourceRequirements{Requests: size},
	}}
	claim.Annotations = map[string]string{"pv.kubernetes.io/bind-completed": "yes"}
	s.objects = append(s.objects, volume, claim)
	return claim
}

func (s *scenario) String() string {
	text := fmt.Sprintf("%s: %d nodes in %d zones, tight %t, drain %v, at once %t;", s.name, len(s.nodes), s.zones, s.tight, s.drain, s.atOnce)
	for _, w := range s.workloads {
		text += fmt.Sprintf(" %s: %d of %s with %s;", w.name, w.replicas, w.spec.Containers[0].Resources.Requests.Cpu(), w.trait)
	}
	return text
}
