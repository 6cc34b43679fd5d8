package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"slices"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/fields"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/client-go/discovery"
	"k8s.io/client-go/dynamic"
	"k8s.io/client-go/rest"
	"k8s.io/client-go/tools/clientcmd"
	"k8s.io/client-go/tools/pager"

	"github.com/kubeplan/kubeplan/plan"
	"github.com/kubeplan/kubeplan/plan/driver"
	"github.com/kubeplan/kubeplan/types/kube"
)

const (
	pageSize       = 500
	requestTimeout = time.Minute
)

// clusterOptions say which cluster to read, if any.
type clusterOptions struct {
	asked               bool
	kubeconfig, context string
	namespace           string
}

func (o *clusterOptions) addFlags(flags *flag.FlagSet) {
	flags.BoolVar(&o.asked, "cluster", false, "in place of -f, read what the engines ask for from a cluster; nothing is written to it")
	flags.StringVar(&o.kubeconfig, "kubeconfig", "", "with --cluster, use the kubeconfig at this `path`")
	flags.StringVar(&o.context, "context", "", "with --cluster, use the kubeconfig's context of this `name`")
	const usage = "with --cluster, look at this `namespace` and not at all; also the namespace of manifests that name none"
	flags.StringVar(&o.namespace, "n", "", usage)
	flags.StringVar(&o.namespace, "namespace", "", "the same as -n `namespace`")
}

// selection is one list request.
type selection struct {
	gvk                     schema.GroupVersionKind
	namespace, name, labels string
}

func (s selection) covers(other selection) bool {
	within := func(mine, theirs string) bool { return mine == "" || mine == theirs }
	return s.gvk == other.gvk && within(s.namespace, other.namespace) && within(s.name, other.name) && within(s.labels, other.labels)
}

// forbiddenError is a read that the cluster refused.
type forbiddenError struct{ selection }

func (e forbiddenError) Error() string {
	what := e.gvk.Kind + " objects"
	if e.name != "" {
		what = e.gvk.Kind + " " + e.name
	}
	if e.namespace != "" {
		return "you may not read " + what + " in namespace " + e.namespace
	}
	return "you may not read " + what + " across the cluster"
}

// liveCluster is a [plan.Reader] that fetches what it is asked for, once, and keeps it.
type liveCluster struct {
	client dynamic.Interface
	// server and defaultNamespace come from the kubeconfig.
	server, defaultNamespace string
	// namespace is the one to look at, or empty for all.
	namespace string
	served    []plan.KindInfo
	decoder   *loader

	fetched   []selection
	forbidden []forbiddenError
	objects   map[schema.GroupVersionKind]map[plan.Ref]plan.Object
	// unusable holds the objects that the cluster in memory does not take, and why.
	unusable map[plan.Ref]error
	// requests counts the selections that were asked of the server.
	requests int
}

func connect(ctx context.Context, o clusterOptions, known []plan.KindInfo, work *progress) (*liveCluster, error) {
	rules := clientcmd.NewDefaultClientConfigLoadingRules()
	rules.ExplicitPath = o.kubeconfig
	kubeconfig := clientcmd.NewNonInteractiveDeferredLoadingClientConfig(rules, &clientcmd.ConfigOverrides{CurrentContext: o.context})
	config, err := kubeconfig.ClientConfig()
	if clientcmd.IsEmptyConfig(err) {
		return nil, errors.New("--cluster: no cluster is configured; give --kubeconfig, or set KUBECONFIG")
	} else if err != nil {
		return nil, fmt.Errorf("--cluster: %w", err)
	}
	config.Timeout, config.QPS, config.WarningHandler = requestTimeout, -1, rest.NoWarnings{}
	l := &liveCluster{
		server: config.Host, namespace: o.namespace, decoder: newLoader(known, nil, work),
		objects: map[schema.GroupVersionKind]map[plan.Ref]plan.Object{}, unusable: map[plan.Ref]error{},
	}
	l.decoder.whole = true
	l.defaultNamespace, _, err = kubeconfig.Namespace()
	if err == nil {
		l.client, err = dynamic.NewForConfig(config)
	}
	if err == nil {
		l.served, err = servedBy(ctx, config)
	}
	if err != nil {
		return nil, fmt.Errorf("--cluster: %w", err)
	}
	return l, nil
}

func servedBy(ctx context.Context, config *rest.Config) ([]plan.KindInfo, error) {
	kinds, err := discovery.NewDiscoveryClientForConfig(config)
	if err != nil {
		return nil, err
	}
	// Listing kinds takes no client.
	return driver.Connect(nil, driver.Options{Discovery: kinds, Timeout: requestTimeout}).Kinds(ctx, "")
}

// Kinds implements [plan.Reader].
func (l *liveCluster) Kinds(context.Context, string) ([]plan.KindInfo, error) { return l.served, nil }

// Read implements [plan.Reader]. It may return more objects of the kind than match.
func (l *liveCluster) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	err := l.need(ctx, q)
	if q.Name != "" {
		for _, namespace := range []string{q.Namespace, ""} {
			if obj := l.objects[q.GVK][plan.Ref{GVK: q.GVK, Namespace: namespace, Name: q.Name}]; obj != nil {
				return []plan.Object{obj}, err
			}
		}
	}
	var found []plan.Object
	for _, obj := range l.objects[q.GVK] {
		if q.Name == "" || q.Name == obj.GetName() {
			found = append(found, obj)
		}
	}
	return found, err
}

// need fetches what answers the query, unless that was done before.
func (l *liveCluster) need(ctx context.Context, q plan.Query) error {
	asked := selection{gvk: q.GVK, namespace: q.Namespace, name: q.Name}
	if q.Labels != nil {
		asked.labels = q.Labels.String()
	}
	if slices.ContainsFunc(l.fetched, func(s selection) bool { return s.covers(asked) }) {
		return nil
	}
	// One list saves many requests. Of Secrets and ConfigMaps, no more is read than is asked for.
	tries := []selection{asked}
	if q.GVK != kube.SecretKind.GVK && q.GVK != kube.ConfigMapKind.GVK {
		tries = []selection{{gvk: q.GVK, namespace: q.Namespace}, asked}
		if l.namespace == "" {
			tries = slices.Insert(tries, 0, selection{gvk: q.GVK})
		}
	}
	for _, try := range slices.Compact(tries) {
		if slices.Contains(l.forbidden, forbiddenError{try}) {
			continue
		}
		err := l.fetch(ctx, try)
		if !apierrors.IsForbidden(err) {
			return err
		}
		l.forbidden = append(l.forbidden, forbiddenError{try})
	}
	return forbiddenError{asked}
}

func (l *liveCluster) fetch(ctx context.Context, s selection) error {
	i := slices.IndexFunc(l.served, func(kind plan.KindInfo) bool { return kind.GVK == s.gvk })
	if i < 0 {
		l.fetched = append(l.fetched, selection{gvk: s.gvk})
		return nil
	}
	resource := s.gvk.GroupVersion().WithResource(l.served[i].Resource)
	if l.served[i].ClusterScoped {
		s.namespace = ""
	}
	options := metav1.ListOptions{LabelSelector: s.labels}
	if s.name != "" {
		options.FieldSelector = fields.OneTermEqualSelector("metadata.name", s.name).String()
	}
	pages := pager.New(func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
		return l.client.Resource(resource).Namespace(s.namespace).List(ctx, options)
	})
	pages.PageSize, pages.PageBufferSize = pageSize, 1
	l.requests++
	if err := pages.EachListItem(ctx, options, func(item runtime.Object) error { return l.keep(item.(*unstructured.Unstructured)) }); err != nil {
		return fmt.Errorf("list %s: %w", resource.GroupResource(), err)
	}
	l.fetched = append(l.fetched, s)
	return nil
}

func (l *liveCluster) keep(item *unstructured.Unstructured) error {
	ref := refOf("", item)
	item.SetManagedFields(nil)
	data, err := item.MarshalJSON()
	if err != nil {
		return err
	}
	// A newer server has fields that the engines do not know, which is no one's slip.
	l.decoder.warnings = nil
	if l.objects[ref.GVK] == nil {
		l.objects[ref.GVK] = map[plan.Ref]plan.Object{}
	}
	if object, fault := l.decoder.object(data, ref); fault != nil {
		l.unusable[ref] = fault
	} else {
		l.objects[ref.GVK][ref] = object
	}
	l.decoder.work.objects.Add(1)
	return nil
}

func refOf(cluster string, obj plan.Object) plan.Ref {
	return plan.Ref{Cluster: cluster, GVK: obj.GetObjectKind().GroupVersionKind(), Namespace: obj.GetNamespace(), Name: obj.GetName()}
}
