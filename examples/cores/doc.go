// Package cores holds runnable Examples of the cores on a kind of your own, which needs
// none of kubeplan's CRDs. The kind is a Store: bare pods that are spread over zones.
//
//	go test ./examples/cores -v
package cores
