package exploretest

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
)

// OldView returns a reader whose cache holds only these objects of the named kind.
// Fresh reads, and those of other kinds, go to r.
func OldView(r plan.Reader, kind string, cached ...plan.Object) plan.Reader {
	return oldView{r, kind, cached}
}

type oldView struct {
	plan.Reader
	kind   string
	cached []plan.Object
}

func (v oldView) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	if q.GVK.Kind == v.kind && !q.Fresh {
		return v.cached, nil
	}
	return v.Reader.Read(ctx, q)
}
