package plan

import "context"

// Fresh returns a Reader all of whose reads skip caches. Plan through it before a
// step that an old view of other objects would make unsafe.
func Fresh(r Reader) Reader { return freshReader{r} }

type freshReader struct{ Reader }

func (r freshReader) Read(ctx context.Context, q Query) ([]Object, error) {
	q.Fresh = true
	return r.Reader.Read(ctx, q)
}

func (r freshReader) Ask(ctx context.Context, probe ProbeInfo, refs []Ref) []Reading[any] {
	return ask(ctx, r.Reader, probe, refs)
}
