// Package render turns a component and its traits into Kubernetes objects, and
// judges the health of those objects once they are live.
//
// [Renderer.Render] is a pure function of a component, its [Definitions] and a
// [Context]. It knows four schematics: Kube, Helm and Terraform by itself, and CUE
// through an [Evaluator], which package cue supplies. [Renderer.Health] takes the
// [Rendered] and the live objects, and says which stage may be applied next.
//
// [Resolver], [ReadCatalog] and [ChildResources] read from a cluster what those two
// take as plain values.
//
// Nothing here writes to a cluster or changes its arguments, and all of it is safe
// for concurrent use.
package render
