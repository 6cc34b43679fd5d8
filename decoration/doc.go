// Package decoration merges sidecars and other settings into pods and pod templates.
//
// [Merge] applies a list of [Decoration] values to one pod, in an admission webhook,
// a controller or a CI check. On request it explains the result: which decoration
// wrote each field, what that displaced, and what had no effect. [Compile] does the
// work that many pods can share.
//
// Nothing here changes its arguments or shares memory with them, and all is safe for
// concurrent use. The planner for the PodDecoration kind is in the sub-package
// poddecoration.
package decoration
