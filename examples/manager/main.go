// Manager runs the planners on a real cluster.
//
//	manager --print crds | kubectl apply --server-side -f -
//	manager --planners collaset,lifecycle
package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"io"
	"log/slog"
	"os"
	"slices"
	"strings"

	"github.com/go-logr/logr"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation"
	clientgoscheme "k8s.io/client-go/kubernetes/scheme"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/healthz"
	metricsserver "sigs.k8s.io/controller-runtime/pkg/metrics/server"
	"sigs.k8s.io/controller-runtime/pkg/webhook"

	"github.com/kubeplan/kubeplan/examples/internal/engines"
	"github.com/kubeplan/kubeplan/lifecycle"
	"github.com/kubeplan/kubeplan/nodeops/operation"
	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
)

type options struct {
	planners, print      string
	metrics, probes      string
	leaderElect          bool
	namespace            string
	webhook              webhookOptions
	callHosts            string
	podHook, graceDelete bool
	drainSurge, version  bool
	install              installOptions
	members              memberOptions
}

func (o *options) bind(flags *flag.FlagSet) {
	flags.StringVar(&o.planners, "planners", "", "run only these comma-separated `names` of: "+strings.Join(names(engines.Planners()), ", "))
	flags.StringVar(&o.print, "print", "", "print the `manifests` that those planners need, and exit: install, or only crds or rbac")
	flags.StringVar(&o.install.image, "image", "", "with --print install, the manager's `image`")
	flags.BoolVar(&o.install.webhooks, "webhooks", false, "with --print install, add the admission webhooks; their certificate needs cert-manager")
	flags.BoolVar(&o.version, "version", false, "print the version, and exit")
	flags.StringVar(&o.metrics, "metrics-bind-address", "127.0.0.1:8080", "serve metrics at this `address`; 0 turns them off")
	flags.StringVar(&o.probes, "health-probe-bind-address", "127.0.0.1:8081", "serve /healthz and /readyz at this `address`; 0 turns them off")
	flags.BoolVar(&o.leaderElect, "leader-elect", true, "plan only while holding a Lease, so that replicas take turns")
	flags.StringVar(&o.namespace, "namespace", "", "the `namespace` of that Lease and of the manager (default \"default\"; with --print install, \"kubeplan-system\")")
	o.webhook.bind(flags)
	flags.BoolVar(&o.podHook, "pod-hook", false, "with --webhook-cert-dir, add the readiness gate and advance lifecycle labels at /mutate-pod")
	flags.BoolVar(&o.graceDelete, "grace-delete", false, "with --webhook-cert-dir, turn deletes of controlled pods into graceful ones at /mutate-pod")
	flags.StringVar(&o.callHosts, "call-hosts", "", "let webhook rules call these comma-separated `hosts` (host, host:port, *.domain or *); without any they stay waiting")
	flags.BoolVar(&o.drainSurge, "drain-surge", false, "drain a Deployment's pod that its budget can never release by starting its successor first")
	o.members.bind(flags)
}

func main() {
	var o options
	o.bind(flag.CommandLine)
	flag.Parse()
	ctrl.SetLogger(logr.FromSlogHandler(slog.NewTextHandler(os.Stderr, nil)))

	if err := run(ctrl.SetupSignalHandler(), o, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, "manager:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, o options, stdout io.Writer) error {
	if o.version {
		_, err := fmt.Fprintln(stdout, engines.Version())
		return err
	}
	if err := o.complete(); err != nil {
		return err
	}
	planners, err := pick(engines.Planners(), o.planners)
	if err != nil {
		return err
	}
	planners = append(planners, o.members.planners()...)
	for i, planner := range planners {
		if operations, ok := planner.(operation.Planner); ok {
			operations.Surge = o.drainSurge
			planners[i] = operations
		}
	}
	if o.print != "" {
		return printManifests(stdout, o, planners)
	}
	if (o.podHook || o.graceDelete) && o.webhook.server.CertDir == "" {
		return errors.New("--pod-hook and --grace-delete need --webhook-cert-dir")
	}
	mgr, err := newManager(o)
	if err != nil {
		return err
	}
	var shared driver.Options
	if hosts := splitList(o.callHosts); len(hosts) > 0 {
		shared.Caller = driver.HTTPCaller{Hosts: hosts}
	}
	if err := o.members.connect(mgr, &shared); err != nil {
		return err
	}
	for _, planner := range planners {
		if err := driver.Register(mgr, planner, shared); err != nil {
			return err
		}
	}
	if o.webhook.server.CertDir != "" {
		mgr.GetWebhookServer().Register(validatePath, &webhook.Admission{Handler: driver.ValidationHandler(engines.Kinds(), planners...)})
	}
	if o.podHook || o.graceDelete {
		mgr.GetWebhookServer().Register(podHookPath, &webhook.Admission{Handler: podHook(mgr, o)})
	}
	return mgr.Start(ctx)
}

// complete fills in the namespace, and refuses flags that would have no effect.
func (o *options) complete() error {
	if o.print == printInstall {
		o.namespace = cmp.Or(o.namespace, "kubeplan-system")
	} else if o.install != (installOptions{}) {
		return errors.New("--image and --webhooks need --print install")
	}
	o.namespace = cmp.Or(o.namespace, metav1.NamespaceDefault)
	if len(validation.IsDNS1123Label(o.namespace)) > 0 {
		return fmt.Errorf("--namespace: %q is no namespace's name: use lower-case letters, digits and -", o.namespace)
	}
	return nil
}

func podHook(mgr ctrl.Manager, o options) (hook driver.PodHook) {
	if o.podHook {
		hook.Admit = lifecycle.Admit
	}
	if o.graceDelete {
		hook.GuardDelete, hook.Writer = lifecycle.GuardDelete, driver.Connect(mgr.GetClient(), driver.Options{})
	}
	return hook
}

func newManager(o options) (ctrl.Manager, error) {
	config, err := ctrl.GetConfig()
	if err != nil {
		return nil, err
	}
	scheme := runtime.NewScheme()
	if err := errors.Join(clientgoscheme.AddToScheme(scheme), engines.AddToScheme(scheme)); err != nil {
		return nil, err
	}
	mgr, err := ctrl.NewManager(config, ctrl.Options{
		Scheme:                        scheme,
		Metrics:                       metricsserver.Options{BindAddress: o.metrics},
		HealthProbeBindAddress:        o.probes,
		WebhookServer:                 webhook.NewServer(o.webhook.server),
		LeaderElection:                o.leaderElect,
		LeaderElectionID:              appName,
		LeaderElectionNamespace:       o.namespace,
		LeaderElectionReleaseOnCancel: true,
	})
	if err != nil {
		return nil, err
	}
	// driver.Register adds a readiness check for each planner.
	return mgr, mgr.AddHealthzCheck("ping", healthz.Ping)
}

// pick returns the planners in a comma-separated list of names, or all if it is empty.
func pick(planners []plan.Planner, list string) ([]plan.Planner, error) {
	wanted := splitList(list)
	for _, name := range wanted {
		if !slices.Contains(names(planners), name) {
			return nil, fmt.Errorf("--planners: there is no planner %q; choose from %s", name, strings.Join(names(planners), ", "))
		}
	}
	return slices.DeleteFunc(planners, func(p plan.Planner) bool {
		return len(wanted) > 0 && !slices.Contains(wanted, p.Info().Name)
	}), nil
}

func splitList(list string) []string {
	return strings.FieldsFunc(list, func(r rune) bool { return r == ',' || r == ' ' })
}

func names(planners []plan.Planner) []string {
	list := make([]string, len(planners))
	for i, planner := range planners {
		list[i] = planner.Info().Name
	}
	return list
}
