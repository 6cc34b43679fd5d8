// Package samples holds a sample for each engine, for whatif to run. A sample is a
// folder with start.yaml, to load, and then-1.yaml and so on, to apply in order.
package samples

import "embed"

// Files holds the samples' folders.
//
//go:embed */*.yaml
var Files embed.FS
