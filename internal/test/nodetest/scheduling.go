package nodetest

import (
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	"k8s.io/utils/ptr"
)

// Driver is the CSI driver of every volume built here.
const Driver = "disk.example.com"

// InZone gives a node the label of a zone.
func InZone(zone string) func(*corev1.Node) {
	return func(n *corev1.Node) { n.Labels[corev1.LabelTopologyZone] = zone }
}

// Spread adds a constraint that must hold, with maxSkew 1, over the pods of the pod's app.
func Spread(key string, changes ...func(*corev1.TopologySpreadConstraint)) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.TopologySpreadConstraints = append(p.Spec.TopologySpreadConstraints, *With(&corev1.TopologySpreadConstraint{
			TopologyKey: key, MaxSkew: 1, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: selecting(p.Labels["app"]),
		}, changes...))
	}
}

// Avoiding gives a pod required anti-affinity to the pods of an app.
func Avoiding(app, key string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: key, LabelSelector: selecting(app)}},
		}}
	}
}

// Joining gives a pod required affinity to the pods of an app.
func Joining(app, key string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.Affinity = &corev1.Affinity{PodAffinity: &corev1.PodAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: key, LabelSelector: selecting(app)}},
		}}
	}
}

// Priority sets a pod's priority.
func Priority(value int32) func(*corev1.Pod) {
	return func(p *corev1.Pod) { p.Spec.Priority = &value }
}

// Mounting gives a pod a volume from the claim.
func Mounting(claim string) func(*corev1.Pod) {
	return func(p *corev1.Pod) {
		p.Spec.Volumes = append(p.Spec.Volumes, corev1.Volume{
			Name: claim, VolumeSource: corev1.VolumeSource{PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: claim}},
		})
	}
}

// Volume returns a claim and the volume that it is bound to, both of this name.
func Volume(name string, changes ...func(*corev1.PersistentVolume)) (*corev1.PersistentVolumeClaim, *corev1.PersistentVolume) {
	volume := &corev1.PersistentVolume{ObjectMeta: meta("pv", "", name)}
	volume.Spec.CSI = &corev1.CSIPersistentVolumeSource{Driver: Driver, VolumeHandle: name}
	volume.Spec.AccessModes = []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}
	With(volume, changes...)
	claim := &corev1.PersistentVolumeClaim{ObjectMeta: meta("pvc", Namespace, name)}
	claim.Spec.VolumeName, claim.Spec.AccessModes, claim.Status.Phase = name, volume.Spec.AccessModes, corev1.ClaimBound
	return claim, volume
}

// Reaching ties a volume to the nodes with this label.
func Reaching(key, value string) func(*corev1.PersistentVolume) {
	return func(v *corev1.PersistentVolume) {
		v.Spec.NodeAffinity = &corev1.VolumeNodeAffinity{Required: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{{
			MatchExpressions: []corev1.NodeSelectorRequirement{{Key: key, Operator: corev1.NodeSelectorOpIn, Values: []string{value}}},
		}}}}
	}
}

// CSINode lets a node attach this many volumes.
func CSINode(name string, limit int32) *storagev1.CSINode {
	return &storagev1.CSINode{ObjectMeta: meta("csinode", "", name), Spec: storagev1.CSINodeSpec{Drivers: []storagev1.CSINodeDriver{
		{Name: Driver, NodeID: name, Allocatable: &storagev1.VolumeNodeResources{Count: &limit}},
	}}}
}

// StatefulSet controls the pods of app that are OwnedBy it.
func StatefulSet(app string, replicas int32) *appsv1.StatefulSet {
	return &appsv1.StatefulSet{
		ObjectMeta: meta("StatefulSet", Namespace, app),
		Spec:       appsv1.StatefulSetSpec{Replicas: ptr.To(replicas), Selector: selecting(app), Template: template(app)},
	}
}
