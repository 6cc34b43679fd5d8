package main

import "context"

func workflowView(context.Context, printer, *outcome) error { return nil }
