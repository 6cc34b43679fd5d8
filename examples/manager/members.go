package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/kubeplan/kubeplan/plan/driver"
)

type memberOptions struct {
	// kubeconfigs holds a path for each member's name.
	kubeconfigs map[string]string
}

func (m *memberOptions) bind(flags *flag.FlagSet) {
	m.kubeconfigs = map[string]string{}
	flags.Func("member", "a member cluster, as `name=kubeconfig` with the name of its Cluster object; repeat it for each", func(value string) error {
		name, path, _ := strings.Cut(value, "=")
		switch {
		case name == "" || path == "":
			return errors.New("give a cluster's name and the path of its kubeconfig, as in east=east.kubeconfig")
		case m.kubeconfigs[name] != "":
			return fmt.Errorf("member %q is given twice; keep one", name)
		}
		m.kubeconfigs[name] = path
		return nil
	})
}

// connect contacts no member, so one that is down does not keep the manager from starting.
func (m *memberOptions) connect(mgr ctrl.Manager, options *driver.Options) error {
	members := map[string]cluster.Cluster{}
	for _, name := range slices.Sorted(maps.Keys(m.kubeconfigs)) {
		member, err := newMember(mgr, m.kubeconfigs[name])
		if err != nil {
			return fmt.Errorf("--member %s=%s: %w", name, m.kubeconfigs[name], err)
		}
		members[name] = member
	}
	options.Members = func(_ context.Context, name string) (cluster.Cluster, error) {
		if member, ok := members[name]; ok {
			return member, nil
		}
		return nil, errors.New("the manager was started with no --member for it")
	}
	return nil
}

func newMember(mgr ctrl.Manager, path string) (cluster.Cluster, error) {
	// The deferred loaders would take an empty file to mean the manager's own cluster.
	file, err := (&clientcmd.ClientConfigLoadingRules{ExplicitPath: path}).Load()
	if err != nil {
		return nil, err
	}
	config, err := clientcmd.NewDefaultClientConfig(*file, nil).ClientConfig()
	if err != nil {
		return nil, err
	}
	config.QPS, config.Burst = mgr.GetConfig().QPS, mgr.GetConfig().Burst
	member, err := cluster.New(config, func(o *cluster.Options) { o.Scheme = mgr.GetScheme() })
	if err != nil {
		return nil, err
	}
	return member, mgr.Add(member)
}
