package main

import (
	"fmt"
	"strings"

	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	networkingv1 "k8s.io/api/networking/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/util/intstr"
	"k8s.io/utils/ptr"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
	"github.com/kubeplan/kubeplan/plan"
)

const clientPort, peerPort = 2379, 2380

func labelsOf(db *api.EtcdCluster) labels.Set           { return labels.Set{"db.example.com/cluster": db.Name} }
func podName(db *api.EtcdCluster, ordinal int32) string { return fmt.Sprint(db.Name, "-", ordinal) }
func configName(db *api.EtcdCluster) string             { return db.Name + "-etcd-members" }

// urlOf uses the pod's name in the headless Service, which is named as the pod less its ordinal.
func urlOf(namespace, pod string, port int) string {
	return fmt.Sprintf("http://%s.%s.%s.svc:%d", pod, pod[:strings.LastIndex(pod, "-")], namespace, port)
}

func ownedMeta(db *api.EtcdCluster, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{Namespace: db.Namespace, Name: name, Labels: labelsOf(db), OwnerReferences: []metav1.OwnerReference{api.EtcdClusterKind.ControllerRef(db)}}
}

// services returns the one that gives members their names, ready or not, and the clients'.
func services(db *api.EtcdCluster) []*corev1.Service {
	spec := corev1.ServiceSpec{Selector: labelsOf(db), Ports: []corev1.ServicePort{{Name: "client", Port: clientPort}}}
	peers, clients := &corev1.Service{ObjectMeta: ownedMeta(db, db.Name), Spec: spec}, &corev1.Service{ObjectMeta: ownedMeta(db, db.Name+"-client"), Spec: spec}
	peers.Spec.ClusterIP, peers.Spec.PublishNotReadyAddresses = corev1.ClusterIPNone, true
	return []*corev1.Service{peers, clients}
}

var policyKind = plan.NewKind[*networkingv1.NetworkPolicy](plan.KindInfo{GVK: networkingv1.SchemeGroupVersion.WithKind("NetworkPolicy"), Resource: "networkpolicies"})

// networkPolicy admits the members, the operator, and the pods of db's namespace that are labelled as its clients.
func networkPolicy(db *api.EtcdCluster) *networkingv1.NetworkPolicy {
	having := func(key, value string) *metav1.LabelSelector {
		return metav1.SetAsLabelSelector(labels.Set{key: value})
	}
	members := metav1.SetAsLabelSelector(labelsOf(db))
	return &networkingv1.NetworkPolicy{ObjectMeta: ownedMeta(db, configName(db)), Spec: networkingv1.NetworkPolicySpec{
		PodSelector: *members,
		Ingress: []networkingv1.NetworkPolicyIngressRule{{From: []networkingv1.NetworkPolicyPeer{{PodSelector: members}}}, {
			Ports: []networkingv1.NetworkPolicyPort{{Port: ptr.To(intstr.FromInt32(clientPort))}},
			From: []networkingv1.NetworkPolicyPeer{
				{PodSelector: having("client.db.example.com/"+db.Name, "true")},
				{PodSelector: having("app", "dboperator"), NamespaceSelector: having(corev1.LabelMetadataName, "dboperator")},
			},
		}},
	}}
}

const configFile = `name: %s
data-dir: /data/%x
advertise-client-urls: %s
initial-advertise-peer-urls: %s
initial-cluster: %s
initial-cluster-state: %s
listen-client-urls: http://0.0.0.0:2379
listen-peer-urls: http://0.0.0.0:2380
enable-grpc-gateway: true
`

// configMap has a file for each member, so that scaling changes no pod template. It has no
// owner: the claims outlive db, and their data starts only with these files.
func configMap(db *api.EtcdCluster, members map[string]member, state string) *corev1.ConfigMap {
	config := &corev1.ConfigMap{ObjectMeta: metav1.ObjectMeta{Namespace: db.Namespace, Name: configName(db), Labels: labelsOf(db)}, Data: map[string]string{}}
	peers := labels.Set{}
	for name, m := range members {
		peers[name] = m.PeerURLs[0]
	}
	for name, m := range members {
		// The ID names the folder, so that a member that joins again does not start on its old data.
		if name == podName(db, 0) {
			m.ID = 0 // It starts before it has one, and never leaves.
		}
		config.Data[name] = fmt.Sprintf(configFile, name, m.ID, urlOf(db.Namespace, name, clientPort), peers[name], peers, state)
	}
	return config
}

func statefulSet(db *api.EtcdCluster, replicas int32) *appsv1.StatefulSet {
	pod := corev1.PodSpec{
		Containers: []corev1.Container{{
			Name: "etcd", Image: db.Spec.Image, Resources: db.Spec.Resources,
			Command:      []string{"/usr/local/bin/etcd", "--config-file=/config/$(POD)"},
			Env:          []corev1.EnvVar{{Name: "POD", ValueFrom: &corev1.EnvVarSource{FieldRef: &corev1.ObjectFieldSelector{FieldPath: "metadata.name"}}}},
			VolumeMounts: []corev1.VolumeMount{{Name: "data", MountPath: "/data"}, {Name: "config", MountPath: "/config"}},
			ReadinessProbe: &corev1.Probe{PeriodSeconds: 2, ProbeHandler: corev1.ProbeHandler{
				HTTPGet: &corev1.HTTPGetAction{Path: "/health", Port: intstr.FromInt32(clientPort)},
			}},
		}},
		Volumes: []corev1.Volume{{Name: "config", VolumeSource: corev1.VolumeSource{
			ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: configName(db)}},
		}}},
	}
	return &appsv1.StatefulSet{ObjectMeta: metav1.ObjectMeta{Name: db.Name, Labels: labelsOf(db)}, Spec: appsv1.StatefulSetSpec{
		Replicas: &replicas, ServiceName: db.Name, Selector: metav1.SetAsLabelSelector(labelsOf(db)),
		// No member turns ready without a quorum, so none may wait for another.
		PodManagementPolicy: appsv1.ParallelPodManagement,
		Template:            corev1.PodTemplateSpec{ObjectMeta: metav1.ObjectMeta{Labels: labelsOf(db)}, Spec: pod},
		VolumeClaimTemplates: []corev1.PersistentVolumeClaim{{ObjectMeta: metav1.ObjectMeta{Name: "data"}, Spec: corev1.PersistentVolumeClaimSpec{
			AccessModes: []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce},
			Resources:   corev1.VolumeResourceRequirements{Requests: corev1.ResourceList{corev1.ResourceStorage: db.Spec.Storage}},
		}}},
	}}
}
