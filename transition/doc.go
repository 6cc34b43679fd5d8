// Package transition decides which members of a group may be disrupted now.
//
// A [Member] is anything with a name, labels and an availability: a pod, a database
// instance, a node. A [Rule] is one check: required labels, maintenance windows, a
// function of yours, an availability [Budget], or an outside approval. [Evaluate]
// judges all waiting members against all rules together, so that overlapping budgets
// are neither overspent nor deadlocked. [Gate] offers the same judgement to a
// rollout, one candidate at a time.
//
// Nothing here keeps state or changes its arguments, and all of it is safe for
// concurrent use. Package podtransitionrule implements PodTransitionRule on top.
package transition
