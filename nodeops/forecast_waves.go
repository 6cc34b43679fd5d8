package nodeops

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
)

// maxRetraced is the most pods for which the waves are also searched as a whole.
const maxRetraced = 200

// playWaves plays one wave after another, each from where the last left the pods.
func (f *Forecast) playWaves(p *play, packed packer) {
	evictions := 0
	for _, node := range f.Nodes {
		evictions += node.Pods
	}
	order := waveOrder{play: p, small: len(f.Nodes) <= maxExact, hopeless: sets.New[types.UID](), postponed: sets.New[string]()}
	for _, wave := range f.Waves {
		order.left = append(order.left, wave.Nodes)
	}
	var (
		waves  [][]string
		played Assessment
	)
	for len(order.left) > 0 {
		nodes, result := order.next()
		waves, f.Rooms = append(waves, nodes), append(f.Rooms, p.room())
		f.InWaves.add(result.given)
		played.add(result.played)
		p.disregardUnplaced()
		p.reopen(nodes)
		p.keepOnlyWaiting()
		p.finish(p.likely)
		if evictions > maxRetraced {
			p.fit.Keep()
		}
	}
	// Had the scheduler picked other nodes in one wave, a later one might have gone otherwise.
	if len(waves) > 1 && evictions <= maxRetraced {
		p.fit.Undo(0)
		p.begin(waves[0])
		played.weigh(p.search(waves))
	}
	f.InWaves.add(played)
	f.describe(waves, packed)
}

func (f *Forecast) describe(waves [][]string, packed packer) {
	items := make(map[string]*item, len(packed.items))
	for _, it := range packed.items {
		items[it.node] = it
	}
	regrouped := make([][]*item, len(waves))
	for i, wave := range waves {
		for _, node := range wave {
			regrouped[i] = append(regrouped[i], items[node])
		}
	}
	f.Least = f.Least && len(waves) == len(f.Waves)
	f.Waves = packed.describe(regrouped)
}

// waveOrder splits and reorders waves where that helps their pods to find nodes.
type waveOrder struct {
	*play
	left [][]string
	// small says that there are few enough nodes to try each by itself.
	small bool
	// hopeless holds the controllers whose pods are stuck even when their node goes alone.
	hopeless  sets.Set[types.UID]
	postponed sets.Set[string]
}

// next plays the next wave, and leaves its nodes closed.
func (o *waveOrder) next() ([]string, waveResult) {
	for start := o.fit.Mark(); ; {
		nodes := o.left[0]
		o.left = o.left[1:]
		result := o.judge(nodes)
		stuckPods := slices.DeleteFunc(result.stuckPods, func(t stuckPod) bool { return o.hopeless.Has(t.controller) })
		switch {
		case len(stuckPods) == 0:
			return nodes, result
		case len(nodes) > 1:
			o.fit.Undo(start)
			if !slices.ContainsFunc(stuckPods, o.splitHelps) {
				return nodes, o.judge(nodes)
			}
			half := len(nodes) / 2
			o.left = append([][]string{nodes[:half:half], nodes[half:]}, o.left...)
		case len(o.left) > 0 && o.small && !o.postponed.Has(nodes[0]) && !result.confined:
			// The nodes that go before it come back empty.
			o.fit.Undo(start)
			o.postponed.Insert(nodes[0])
			o.left = append(o.left, nodes)
		default:
			return nodes, result
		}
	}
}

// splitHelps reports whether the pod may fare better if its node goes without the others.
func (o *waveOrder) splitHelps(t stuckPod) bool {
	if o.hopeless.Has(t.controller) {
		return false
	}
	start := o.fit.Mark()
	defer o.fit.Undo(start)
	alone := o.judge([]string{t.node})
	if o.small && !alone.confined {
		return true
	}
	for _, other := range alone.stuckPods {
		o.hopeless.Insert(other.controller)
	}
	return !o.hopeless.Has(t.controller)
}

// stuckPod is a pod that does not, or may not, come through a wave.
type stuckPod struct {
	node       string
	controller types.UID
}

func stuckPodOf(r *replica) stuckPod {
	t := stuckPod{node: r.from, controller: r.UID}
	if controller := metav1.GetControllerOfNoCopy(r.Pod.Pod); controller != nil {
		t.controller = controller.UID
	}
	return t
}

// waveResult is what became of one wave.
type waveResult struct {
	// Assessment joins what is given, whatever happens, and what the play came to. It has no answer yet.
	Assessment
	given, played Assessment
	stuckPods     []stuckPod
	// confined is set if some pod would fit on no open node even if that were empty.
	confined bool
}

func (r waveResult) hasStuckPods() bool { return len(r.stuckPods) > 0 }

// judge closes the nodes and plays their drain to its end.
func (p *play) judge(nodes []string) (result waveResult) {
	p.begin(nodes)
	result.given = p.inspect(nodes)
	doubtful := p.doubtful()
	result.confined = slices.ContainsFunc(doubtful, func(r *replica) bool { return r.willMove() && p.fit.Confined(r.Pod) })
	others := endings{finishes: len(doubtful) == 0, complete: true}
	if len(doubtful) > 0 && !result.confined {
		others = p.search([][]string{nodes})
	}
	p.finish(p.likely)

	stuck := p.stuck()
	result.played = p.explain(stuck)
	result.played.weigh(others)
	if len(stuck) == 0 && !others.complete && others.failure == nil {
		for _, r := range doubtful {
			result.played.Unknowns = append(result.played.Unknowns, r.finding(ReasonDependsOnScheduler, "the scheduler's choices",
				"it finds a node in every play that was tried, but room is too tight to be sure of all others", "add a node, or drain fewer at once"))
		}
	}
	if len(stuck) == 0 && len(result.played.Unknowns) > 0 {
		stuck = doubtful
	}
	for _, r := range stuck {
		if r.from != "" {
			result.stuckPods = append(result.stuckPods, stuckPodOf(r))
		}
	}
	result.add(result.given)
	result.add(result.played)
	return result
}

// weigh turns the verdict on one play into Unknown if another play ends otherwise.
func (v *Assessment) weigh(others endings) {
	var uncertain []Finding
	switch {
	case len(v.Obstacles) > 0 && others.finishes:
		uncertain, v.Obstacles = v.Obstacles, nil
	case len(v.Obstacles)+len(v.Unknowns) == 0 && others.failure != nil:
		uncertain, v.Unknowns, v.MoreNodes = others.failure.Obstacles, others.failure.Unknowns, others.failure.MoreNodes
	}
	for _, f := range uncertain {
		f.Reason, f.Message = ReasonDependsOnScheduler, "depending on which nodes the scheduler picks, and in what order, "+f.Message
		v.Unknowns = append(v.Unknowns, f)
	}
}
