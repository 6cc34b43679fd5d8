package hub

import (
	"context"

	"github.com/kubeplan/kubeplan/plan"
)

// freshReader reads past every cache.
type freshReader struct{ plan.Reader }

func (r freshReader) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Fresh = true
	return r.Reader.Read(ctx, q)
}

// freshByName reads single objects past every cache, and leaves lists to it.
type freshByName struct{ plan.Reader }

func (r freshByName) Read(ctx context.Context, q plan.Query) ([]plan.Object, error) {
	q.Fresh = q.Fresh || q.Name != ""
	return r.Reader.Read(ctx, q)
}
