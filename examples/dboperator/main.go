// Command dboperator runs replicated databases. It is an operator with a kind and a
// Reconcile of its own, built from kubeplan's cores and none of its CRDs.
// docs/tutorial.md walks through it.
package main

import (
	"errors"
	"flag"
	"log"
	"log/slog"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/runtime"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"

	"github.com/kubeplan/kubeplan/examples/dboperator/api"
)

func main() {
	leaseNamespace := flag.String("lease-namespace", "default", "the namespace of the Lease that keeps a second operator idle")
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.Default().Handler()))
	if err := run(*leaseNamespace); err != nil {
		log.Fatal(err)
	}
}

func run(leaseNamespace string) error {
	scheme := runtime.NewScheme()
	config, err := ctrl.GetConfig()
	if err := errors.Join(err, clientgoscheme.AddToScheme(scheme), api.AddToScheme(scheme)); err != nil {
		return err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme: scheme, Metrics: metricsserver.Options{BindAddress: "0"},
		LeaderElection: true, LeaderElectionID: "dboperator", LeaderElectionNamespace: leaseNamespace,
	})
	if err != nil {
		return err
	}
	if err := setUp(mgr); err != nil {
		return err
	}
	return mgr.Start(ctrl.SetupSignalHandler())
}
