package main

import "context"

func placementView(context.Context, printer, *outcome) error { return nil }
