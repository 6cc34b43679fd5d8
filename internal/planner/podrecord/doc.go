// Package podrecord reads and writes what several planners record on a pod: the
// decoration revisions that it has, and each PodTransitionRule's verdict on it.
package podrecord
