package base

// Overlapper is how the driver's Writer tells plan.Execute that it is safe for concurrent use.
type Overlapper interface {
	// Overlap calls do with every number below n, in any order or at once, and returns when all have returned.
	Overlap(n int, do func(i int))
}
