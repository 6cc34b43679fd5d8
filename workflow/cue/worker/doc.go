// Package worker evaluates CUE in child processes, within limits of time and memory.
//
// CUE cannot be stopped in the process that runs it, so one template could take a whole
// controller down. Give the planners an [Evaluator] of this package instead:
//
//	evaluator := worker.New(worker.Options{})
//	planner := application.Planner{CUE: evaluator}
//
// A worker is the running program, started again with KUBEPLAN_CUE_WORKER in its
// environment. This package's init function then takes it over, so main never runs in
// it, though the init functions of other packages may. A worker ends when its parent does.
//
// Unlike the engines, this package starts processes and reads clocks. No engine imports it.
package worker
