// Command dboperator is an operator for etcd. It has a kind of its own, and needs none of
// kubeplan's CRDs. docs/tutorial.md walks through it.
package main

import (
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kubeplan/kubeplan/plan/driver"
)

func main() {
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	mgr, err := ctrl.NewManager(ctrl.GetConfigOrDie(), ctrl.Options{
		Metrics:        metricsserver.Options{BindAddress: "0"},
		LeaderElection: true, LeaderElectionID: "dboperator", LeaderElectionNamespace: "dboperator",
	})
	if err != nil {
		log.Fatal(err)
	}
	if err := driver.Register(mgr, planner{}, gateway()); err != nil {
		log.Fatal(err)
	}
	if err := mgr.Start(ctrl.SetupSignalHandler()); err != nil {
		log.Fatal(err)
	}
}
