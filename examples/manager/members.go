package main

import (
	"context"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/version"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/tools/clientcmd"
	ctrl "sigs.k8s.io/controller-runtime"
	"sigs.k8s.io/controller-runtime/pkg/cluster"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/schedule/clusters"
)

type memberOptions struct {
	// kubeconfigs holds a path for each member's name.
	kubeconfigs map[string]string
	// keepStatus adds the planner that writes the Clusters' status.
	keepStatus bool
	threshold  time.Duration
}

func (m *memberOptions) bind(flags *flag.FlagSet) {
	m.kubeconfigs = map[string]string{}
	flags.BoolVar(&m.keepStatus, "cluster-status", false, "keep each Cluster's readiness, APIs and resources from its --member; leave it off if something else does")
	flags.DurationVar(&m.threshold, "cluster-threshold", 30*time.Second, "with --cluster-status, how long a member must give the same answer before Ready turns")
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
	lookUp := func(_ context.Context, name string) (cluster.Cluster, error) {
		if member, ok := members[name]; ok {
			return member, nil
		}
		return nil, fmt.Errorf("%w: the manager was started with no --member for it", clusters.ErrNoConnection)
	}
	options.Members = lookUp
	options.Probes = append(options.Probes, clusters.Health.By(func(ctx context.Context, ref plan.Ref) (clusters.HealthReport, error) {
		member, err := lookUp(ctx, ref.Name)
		if err != nil {
			return clusters.HealthReport{}, err
		}
		return askMember(ctx, member)
	}))
	return nil
}

// planners returns those that the flags add.
func (m *memberOptions) planners() []plan.Planner {
	if m.keepStatus {
		return []plan.Planner{clusters.StatusPlanner{Threshold: m.threshold}}
	}
	return nil
}

// askMember takes any reply to /readyz but 200 for "not ready", as long as /version answers.
func askMember(ctx context.Context, member cluster.Cluster) (clusters.HealthReport, error) {
	client, err := discovery.NewDiscoveryClientForConfigAndClient(member.GetConfig(), member.GetHTTPClient())
	if err != nil {
		return clusters.HealthReport{}, err
	}
	var info version.Info
	data, err := client.RESTClient().Get().AbsPath("/version").DoRaw(ctx)
	if err == nil {
		err = json.Unmarshal(data, &info)
	}
	if err != nil {
		return clusters.HealthReport{}, err
	}
	return clusters.HealthReport{Version: info.GitVersion, Ready: client.RESTClient().Get().AbsPath("/readyz").Do(ctx).Error() == nil}, nil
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
