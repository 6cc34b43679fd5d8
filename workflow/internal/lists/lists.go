// Package lists knows the manifest that only wraps others, as "kubectl get -o yaml" prints it.
package lists

// IsList reports whether a manifest of this apiVersion and kind stands for its items.
// No API server takes such a manifest itself.
func IsList(apiVersion, kind string) bool { return apiVersion == "v1" && kind == "List" }
