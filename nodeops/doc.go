// Package nodeops plans work on nodes, and knows beforehand whether a drain can finish.
//
// Every function takes plain values and needs no custom kind installed:
//
//   - [ForecastDrain] plays a drain, and says whether it finishes with every pod running again.
//   - [Preflight] names what would hold a drain for ever, and the change that clears it.
//   - [FindRoom] estimates where the evicted pods would land.
//   - [PlanFleet] splits many nodes into the fewest waves that the budgets allow.
//   - [Admit] says which nodes may be taken out now.
//   - [PlanDrain] says which pods may leave now, and what holds each of the others.
//   - [AuditBudgets] finds PodDisruptionBudgets that will block some later drain.
//
// None of them writes to a cluster, blocks or changes its arguments, and all are
// safe for concurrent use. A budget seen here may be out of date, so the API
// server can still refuse an eviction; plan again when it does.
//
// Packages operation and remediation hold the planners for the
// nodeops.k8s.preferred.jp kinds.
package nodeops
