package main

import "context"

// view prints one engine's picture of the final cluster, ending with an empty
// line, or nothing if the engine has no objects there.
type view func(context.Context, printer, *outcome) error

func views() []view {
	return []view{collaSetView, placementView, workflowView}
}
