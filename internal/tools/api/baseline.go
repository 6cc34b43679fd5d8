package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"fmt"
	"go/token"
	"go/types"
	"os"

	"golang.org/x/tools/go/gcexportdata"
)

// A baseline is a gzipped bundle of export data. Its format is that of the
// golang.org/x/tools in go.mod, and not the compiler's, so any Go release reads it.

func readBaseline(path string) ([]*types.Package, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	bundle, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return gcexportdata.ReadBundle(bundle, token.NewFileSet(), map[string]*types.Package{})
}

func writeBaseline(path string, packages []*types.Package) error {
	var data bytes.Buffer
	bundle := gzip.NewWriter(&data)
	// Without a file set no position is written, and so no path of this machine.
	if err := errors.Join(gcexportdata.WriteBundle(bundle, nil, packages), bundle.Close()); err != nil {
		return err
	}
	return os.WriteFile(path, data.Bytes(), 0o644)
}
