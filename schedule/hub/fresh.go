package hub

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
)

// freshByName reads single objects past every cache, and leaves lists to it.
type freshByName struct{ plan.Reader }

func (r freshByName) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Fresh = q.Fresh || q.Name != ""
	return r.Reader.Read(ctx, q)
}
