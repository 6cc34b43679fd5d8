// Package peers holds benchmarks that run other libraries beside this one, in one
// process and on one input. It is a module of its own, so that users of kubeplan do
// not depend on those libraries.
package peers
