package main

import (
	"errors"
	"fmt"
	"go/types"
	"slices"
	"strings"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/packages"
)

var errInternalType = errors.New("apidiff does not look into internal packages, so declare these types in a public one")

// load type-checks the public packages of the module in dir.
func load(dir string) (*apidiff.Module, error) {
	// NeedDeps reads dependencies from source, so the compiler's export format does not matter.
	const mode = packages.NeedName | packages.NeedModule | packages.NeedTypes | packages.NeedImports | packages.NeedDeps
	loaded, err := packages.Load(&packages.Config{Dir: dir, Mode: mode}, "./...")
	if err != nil {
		return nil, err
	}
	module := &apidiff.Module{}
	var leaks []string
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			return nil, p.Errors[0]
		}
		if p.Name == "main" || under(p.Types, "internal") || under(p.Types, "examples") {
			continue
		}
		module.Path, module.Packages = p.Module.Path, append(module.Packages, p.Types)
		leaks = append(leaks, internalTypesIn(p.Types)...)
	}
	if len(leaks) > 0 {
		return nil, fmt.Errorf("%w:%s", errInternalType, listed(leaks))
	}
	slices.SortFunc(module.Packages, func(a, b *types.Package) int { return strings.Compare(a.Path(), b.Path()) })
	return module, nil
}

func under(p *types.Package, folder string) bool {
	return slices.Contains(strings.Split(p.Path(), "/"), folder)
}

// internalTypesIn names the exported declarations that mention an internal package.
func internalTypesIn(p *types.Package) (found []string) {
	for _, name := range p.Scope().Names() {
		object := p.Scope().Lookup(name)
		if !object.Exported() {
			continue
		}
		for _, part := range visibleParts(object) {
			// Printing a type visits the package of every name in it.
			types.TypeString(part, func(other *types.Package) string {
				if under(other, "internal") {
					found = append(found, fmt.Sprintf("%s.%s uses %s", p.Path(), name, other.Path()))
				}
				return ""
			})
		}
	}
	return found
}

// visibleParts returns the types that a declaration shows to another package.
func visibleParts(object types.Object) []types.Type {
	parts := []types.Type{types.Unalias(object.Type())}
	named, isNamed := parts[0].(*types.Named)
	if !isNamed || named.Obj() != object {
		return parts
	}
	for method := range named.Methods() {
		if method.Exported() {
			parts = append(parts, method.Type())
		}
	}
	structure, isStruct := named.Underlying().(*types.Struct)
	if !isStruct {
		return append(parts, named.Underlying())
	}
	for field := range structure.Fields() {
		if field.Exported() {
			parts = append(parts, field.Type())
		}
	}
	return parts
}
