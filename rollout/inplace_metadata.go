package rollout

import (
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/sets"

	"github.com/kubeplan/kubeplan/internal/kube/pods"
)

// metadataBlockers names, as field paths, the changed labels and annotations that only
// a new pod can take.
func metadataBlockers(from, to *corev1.PodTemplateSpec) (blockers []string) {
	read := readAtStart(&from.Spec)
	for _, key := range changedKeys(from.Annotations, to.Annotations) {
		path := "metadata.annotations['" + key + "']"
		if pods.FixedAnnotation(key) || read.HasAny(path, "metadata.annotations") {
			blockers = append(blockers, path)
		}
	}
	for _, key := range changedKeys(from.Labels, to.Labels) {
		path := "metadata.labels['" + key + "']"
		if read.HasAny(path, "metadata.labels") {
			blockers = append(blockers, path)
		}
	}
	return blockers
}

// changedKeys lists, sorted, the keys that were added, removed or given another value.
func changedKeys(from, to map[string]string) []string {
	keys := sets.KeySet(from).Union(sets.KeySet(to))
	return slices.DeleteFunc(sets.List(keys), func(key string) bool {
		was, had := from[key]
		is, has := to[key]
		return had == has && was == is
	})
}

// readAtStart returns the paths of the pod's own fields that some container is given
// once, when it starts: in an env variable, or in a file mounted by subPath.
func readAtStart(spec *corev1.PodSpec) sets.Set[string] {
	paths := sets.New[string]()
	for _, c := range slices.Concat(spec.InitContainers, spec.Containers) {
		for _, env := range c.Env {
			if env.ValueFrom != nil && env.ValueFrom.FieldRef != nil {
				paths.Insert(env.ValueFrom.FieldRef.FieldPath)
			}
		}
		for _, mount := range c.VolumeMounts {
			for _, file := range downwardFiles(spec, mount.Name) {
				if file.FieldRef != nil && mountsBySubPath(mount, file.Path) {
					paths.Insert(file.FieldRef.FieldPath)
				}
			}
		}
	}
	return paths
}

// mountsBySubPath takes a subPathExpr to reach every file, since only the kubelet expands it.
func mountsBySubPath(mount corev1.VolumeMount, file string) bool {
	return mount.SubPathExpr != "" || mount.SubPath != "" && strings.HasPrefix(file+"/", strings.TrimSuffix(mount.SubPath, "/")+"/")
}

func downwardFiles(spec *corev1.PodSpec, volume string) (files []corev1.DownwardAPIVolumeFile) {
	for _, v := range spec.Volumes {
		switch {
		case v.Name != volume:
		case v.DownwardAPI != nil:
			files = append(files, v.DownwardAPI.Items...)
		case v.Projected != nil:
			for _, source := range v.Projected.Sources {
				if source.DownwardAPI != nil {
					files = append(files, source.DownwardAPI.Items...)
				}
			}
		}
	}
	return files
}
