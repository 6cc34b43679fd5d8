// Package stored holds what each release left in a cluster, and the tests that
// today's planners still read and write it. See docs/stored.md.
package stored
