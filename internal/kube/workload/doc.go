// Package workload knows the kinds that run pods, and judges an object by its own status.
package workload
