package main

import (
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"

	"github.com/kubeplan/kubeplan/decoration"
	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/override"
	"github.com/kubeplan/kubeplan/rollout"
)

func container(db *api.Database, args ...string) corev1.Container {
	return corev1.Container{
		Name: "database", Image: db.Spec.Repository + ":" + string(db.Status.Version), Args: args,
		Env: []corev1.EnvVar{{Name: "DATABASE", Value: db.Name}},
	}
}

// buildPod adds the sidecar before the zone's overrides, so that those reach it too.
func buildPod(db *api.Database, m api.Member) (*corev1.Pod, error) {
	pod := &corev1.Pod{ObjectMeta: childOf(db, m.Name), Spec: corev1.PodSpec{
		NodeSelector: map[string]string{corev1.LabelTopologyZone: m.Zone},
		Containers:   []corev1.Container{container(db, "serve")},
		Volumes: []corev1.Volume{{Name: "data", VolumeSource: corev1.VolumeSource{
			PersistentVolumeClaim: &corev1.PersistentVolumeClaimVolumeSource{ClaimName: m.Name},
		}}},
	}}
	pod.Spec.Containers[0].VolumeMounts = []corev1.VolumeMount{{Name: "data", MountPath: "/data"}}
	pod = lifecycle.OptIn(pod)

	if db.Spec.Exporter != "" {
		sidecar := decoration.Sidecar(corev1.Container{Name: "exporter", Image: db.Spec.Exporter})
		merged, err := decoration.Merge(decoration.MergeInput{Target: decoration.Target{Pod: pod}, Decorations: []decoration.Decoration{sidecar}})
		if err != nil {
			return nil, err
		}
		pod = merged.Pod
	}
	overridden, err := override.Apply(override.ApplyInput{Object: pod, Rules: zoneRules(db, m.Zone)})
	if err != nil {
		return nil, err
	}
	if err := overridden.Into(pod); err != nil {
		return nil, err
	}
	pod.Labels[appsv1.ControllerRevisionHashLabelKey], err = rollout.RevisionOf(pod.Spec)
	return pod, err
}

func zoneRules(db *api.Database, name string) []override.Rule {
	i := slices.IndexFunc(db.Spec.Zones, func(zone api.Zone) bool { return zone.Name == name })
	if i < 0 {
		return nil
	}
	zone, rule := db.Spec.Zones[i], override.Rule{Name: "zone " + name}
	if zone.Registry != "" {
		rule.Overriders = append(rule.Overriders, override.Image{Component: override.Registry, Operator: override.Replace, Value: zone.Registry})
	}
	if len(zone.Env) > 0 {
		rule.Overriders = append(rule.Overriders, override.Env{ContainerName: "database", Operator: override.Replace, Value: zone.Env})
	}
	return []override.Rule{rule}
}
