package main

import "context"

func collaSetView(context.Context, printer, *outcome) error { return nil }
