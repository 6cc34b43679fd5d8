package nodefit

import (
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	storagev1 "k8s.io/api/storage/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
	"k8s.io/component-helpers/storage/ephemeral"
)

// driversAnnotation is where a kubelet lists its CSI drivers, as the keys of a JSON object.
const driversAnnotation = "csi.volume.kubernetes.io/nodeid"

type storage struct {
	claims   map[types.NamespacedName]*claim
	csiNodes map[string]*storagev1.CSINode
	rules    map[string]*volumeRule
	drivers  map[string]driver
}

// claim is a PersistentVolumeClaim, its volume if that is known, and the pods that mount it.
type claim struct {
	*corev1.PersistentVolumeClaim
	volume *corev1.PersistentVolume
	users  []*Pod
}

// driver is a CSI driver, whose attach limit is a resource of each node.
type driver struct {
	resource int
	// unknown is set if a node runs it, and that node's CSINode is missing.
	unknown bool
}

// attachment is a volume that counts towards a node's attach limit.
type attachment struct {
	driver, handle string
	resource       int
}

func newStorage(o Objects) storage {
	s := storage{
		claims: make(map[types.NamespacedName]*claim, len(o.Claims)), csiNodes: make(map[string]*storagev1.CSINode, len(o.CSINodes)),
		rules: map[string]*volumeRule{}, drivers: map[string]driver{},
	}
	volumes := make(map[string]*corev1.PersistentVolume, len(o.Volumes))
	for _, volume := range o.Volumes {
		volumes[volume.Name] = volume
	}
	for _, given := range o.Claims {
		s.claims[types.NamespacedName{Namespace: given.Namespace, Name: given.Name}] = &claim{PersistentVolumeClaim: given, volume: volumes[given.Spec.VolumeName]}
	}
	for _, csiNode := range o.CSINodes {
		s.csiNodes[csiNode.Name] = csiNode
	}
	return s
}

// claimOf returns the claim behind a pod's volume, or nil.
func (s *storage) claimOf(pod *corev1.Pod, volume *corev1.Volume) *claim {
	switch {
	case volume.PersistentVolumeClaim != nil:
		return s.claims[types.NamespacedName{Namespace: pod.Namespace, Name: volume.PersistentVolumeClaim.ClaimName}]
	case volume.Ephemeral != nil:
		return s.claims[types.NamespacedName{Namespace: pod.Namespace, Name: ephemeral.VolumeClaimName(pod, volume)}]
	}
	return nil
}

func (s *storage) use(p *Pod) {
	for i := range p.Spec.Volumes {
		if cl := s.claimOf(p.Pod, &p.Spec.Volumes[i]); cl != nil && (len(cl.users) == 0 || cl.users[len(cl.users)-1] != p) {
			cl.users = append(cl.users, p)
		}
	}
}

// attachedBy names the CSI driver that attaches the volume, also for one of a built-in type.
func attachedBy(volume *corev1.PersistentVolume) (driver, handle string) {
	switch spec := &volume.Spec; {
	case spec.CSI != nil:
		return spec.CSI.Driver, spec.CSI.VolumeHandle
	case spec.AWSElasticBlockStore != nil:
		return "ebs.csi.aws.com", volume.Name
	case spec.GCEPersistentDisk != nil:
		return "pd.csi.storage.gke.io", volume.Name
	case spec.AzureDisk != nil:
		return "disk.csi.azure.com", volume.Name
	case spec.Cinder != nil:
		return "cinder.csi.openstack.org", volume.Name
	case spec.PortworxVolume != nil:
		return "pxd.portworx.com", volume.Name
	}
	return "", ""
}

func isInlineDisk(v *corev1.Volume) bool {
	return v.AWSElasticBlockStore != nil || v.GCEPersistentDisk != nil || v.AzureDisk != nil || v.Cinder != nil || v.PortworxVolume != nil || v.ISCSI != nil || v.RBD != nil
}

// attachmentsOf is the name of a driver's attach limit as a resource.
func attachmentsOf(driver string) corev1.ResourceName {
	return corev1.ResourceName("volume attachments of " + driver)
}

func (c *Cluster) driver(name string) driver {
	d, known := c.storage.drivers[name]
	if known {
		return d
	}
	d.resource = c.resource(attachmentsOf(name))
	for _, n := range c.nodes {
		n.setSize(d.resource, noLimit)
		csiNode := c.storage.csiNodes[n.Name]
		if csiNode == nil {
			d.unknown = d.unknown || strings.Contains(n.Annotations[driversAnnotation], strconv.Quote(name))
			continue
		}
		for _, installed := range csiNode.Spec.Drivers {
			if installed.Name == name && installed.Allocatable != nil && installed.Allocatable.Count != nil {
				n.setSize(d.resource, int64(*installed.Allocatable.Count))
			}
		}
	}
	c.storage.drivers[name] = d
	return d
}

func (c *Cluster) attachmentsOf(pod *corev1.Pod) (attachments []attachment) {
	for i := range pod.Spec.Volumes {
		cl := c.storage.claimOf(pod, &pod.Spec.Volumes[i])
		if cl == nil || cl.volume == nil {
			continue
		}
		if name, handle := attachedBy(cl.volume); name != "" {
			if a := (attachment{name, handle, c.driver(name).resource}); !slices.Contains(attachments, a) {
				attachments = append(attachments, a)
			}
		}
	}
	return attachments
}

// addVolumes gives the shape the rules of its bound volumes, and names the other volumes as not judged.
func (s *shape) addVolumes(c *Cluster) {
	unjudged := func(what string) { s.unjudged = append(s.unjudged, what) }
	for i := range s.pod.Spec.Volumes {
		volume := &s.pod.Spec.Volumes[i]
		switch cl := c.storage.claimOf(s.pod, volume); {
		case isInlineDisk(volume):
			unjudged("the disk " + volume.Name + ", which has no claim")
		case volume.Ephemeral != nil:
			unjudged("the ephemeral volume " + volume.Name + ", which is provisioned anew")
		case volume.PersistentVolumeClaim == nil:
		case cl == nil:
			unjudged("a PersistentVolumeClaim that the snapshot lacks")
		case cl.DeletionTimestamp != nil:
			unjudged("a PersistentVolumeClaim that is being deleted")
		default:
			s.addClaim(c, cl, unjudged)
		}
	}
	slices.Sort(s.unjudged)
	s.unjudged = slices.Compact(s.unjudged)
}

func (s *shape) addClaim(c *Cluster, cl *claim, unjudged func(string)) {
	if slices.Contains(cl.Spec.AccessModes, corev1.ReadWriteOncePod) {
		s.exclusive = append(s.exclusive, cl)
	}
	switch {
	case cl.Spec.VolumeName == "":
		unjudged("a PersistentVolumeClaim that is not bound")
		return
	case cl.volume == nil:
		unjudged("a PersistentVolume that the snapshot lacks")
		return
	}
	if rule := c.storage.ruleOf(cl.volume); rule != nil {
		s.volumes = append(s.volumes, rule)
	}
	name, _ := attachedBy(cl.volume)
	if name != "" && c.driver(name).unknown {
		unjudged("attach limits, as the snapshot lacks a CSINode")
	}
	// The scheduler may part such pods, and the volume then attaches to only one of their nodes.
	if name != "" && len(cl.users) > 1 && slices.Equal(cl.volume.Spec.AccessModes, []corev1.PersistentVolumeAccessMode{corev1.ReadWriteOnce}) {
		unjudged("a ReadWriteOnce volume that several pods mount")
	}
}

// volumeRule is where a volume can be reached. Volumes that agree in that share one.
type volumeRule struct {
	id       int
	affinity *nodeaffinity.LazyErrorNodeSelector
	zones    map[string]string
	reached  answers
}

// zoneLabels pairs each label that ties a volume to a place with the one that may stand for it on a node.
func zoneLabels() [4][2]string {
	return [4][2]string{
		{corev1.LabelTopologyZone, corev1.LabelTopologyZone}, {corev1.LabelFailureDomainBetaZone, corev1.LabelTopologyZone},
		{corev1.LabelTopologyRegion, corev1.LabelTopologyRegion}, {corev1.LabelFailureDomainBetaRegion, corev1.LabelTopologyRegion},
	}
}

func (s *storage) ruleOf(volume *corev1.PersistentVolume) *volumeRule {
	var trimmed corev1.PersistentVolume
	for _, keys := range zoneLabels() {
		if value := volume.Labels[keys[0]]; value != "" {
			metav1.SetMetaDataLabel(&trimmed.ObjectMeta, keys[0], value)
		}
	}
	if affinity := volume.Spec.NodeAffinity; affinity != nil && affinity.Required != nil {
		trimmed.Spec.NodeAffinity = affinity
	} else if len(trimmed.Labels) == 0 {
		return nil
	}
	key := string(encoded(&trimmed))
	if s.rules[key] == nil {
		s.rules[key] = &volumeRule{id: len(s.rules), zones: trimmed.Labels}
		if affinity := trimmed.Spec.NodeAffinity; affinity != nil {
			s.rules[key].affinity = nodeaffinity.NewLazyErrorNodeSelector(affinity.Required)
		}
	}
	return s.rules[key]
}

func (r *volumeRule) admits(n *corev1.Node) bool {
	if r.affinity != nil {
		// The scheduler shows a volume's terms only the node's labels.
		if matches, _ := r.affinity.Match(&corev1.Node{ObjectMeta: metav1.ObjectMeta{Labels: n.Labels}}); !matches {
			return false
		}
	}
	return r.inZone(n)
}

// inZone applies the volume's zone labels. They do not hold for a node that has no such label at all.
func (r *volumeRule) inZone(n *corev1.Node) bool {
	labelled, matches := false, true
	for _, keys := range zoneLabels() {
		value, has := n.Labels[keys[0]]
		labelled = labelled || has
		if !has {
			value, has = n.Labels[keys[1]]
		}
		if zones, tied := r.zones[keys[0]]; tied {
			matches = matches && has && slices.Contains(strings.Split(zones, "__"), value)
		}
	}
	return matches || !labelled
}
