// Package plan is the vocabulary that all engines share.
//
// A [Planner] looks at a cluster through a [Reader] and returns a [Plan]: the
// [Step] values to carry out, a [Wait] for each thing held back, and when to look
// again. It writes nothing. [Execute] hands the steps to a [Writer] in order.
//
// A [Kind] is the typed way in and out: it reads objects of one kind and builds
// the steps that change them.
//
// A [Probe] asks something outside the cluster, such as the application that an
// operator runs, and an [Action] is a step that changes it.
//
// Package driver supplies a Reader and Writer for a real cluster, and package
// plantest one in memory.
package plan
