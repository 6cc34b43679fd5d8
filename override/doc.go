// Package override edits a manifest for a target: another registry for one site,
// more replicas for another.
//
// An [Overrider] is one edit, and a [Rule] a named list of them. [Apply] runs rules
// on an object of any kind, typed or unstructured. To run the same rules on many
// objects, [Compile] them once. [Func] adds an edit of your own.
//
// [FromKubeEdge] turns an edge application's overriders into a rule.
// [CompilePolicies] takes Karmada's override policies, and picks and orders their
// rules for each object and cluster.
//
// The object is copied once and never changed. If any edit fails there is no
// result at all. An edit that does nothing gives a [Warning], and
// [Options.Explain] tells which rule wrote each value. A [Compiled] and [Policies]
// are safe for concurrent use.
package override
