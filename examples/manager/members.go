package main

import (
	"flag"

	ctrl "sigs.k8s.io/controller-runtime"

	"github.com/kubeplan/kubeplan/plan/driver"
)

type memberOptions struct{}

func (m *memberOptions) bind(*flag.FlagSet) {}

func (m *memberOptions) connect(ctrl.Manager, *driver.Options) error { return nil }
