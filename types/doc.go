// Package types is the parent of the API packages, one for each group and version.
// They all have one shape.
//
// # Kinds
//
// For a kind X there are the types X and XList, and the variable XKind, a plan.Kind
// through which a planner reads objects and builds steps. Kinds lists a package's
// kinds, AddToScheme registers them, and package crds holds their definitions.
// Package kube has such variables for Kubernetes' own kinds.
//
// # Defaults
//
// A field's comment gives its default. The engines apply defaults as they read, so no
// admission webhook is needed. SetDefaultX, where there is one, writes them into its
// argument; copy an object from a cache first.
//
// # Validation
//
// Every kind has Validate(old), which lists the invalid fields and changes nothing.
// The old object is nil but on an update. A part of a spec that several kinds share,
// and that yours may too, has Validate(path).
//
// A field that is valid but not acted on says so in its comment, and its planner
// reports it with the reason Unsupported.
//
// # Keys
//
// The constant for a key ends in Label, Annotation, Finalizer or TaintKey. Where
// KusionStack's Go package has a name for one, that name is kept.
package types
