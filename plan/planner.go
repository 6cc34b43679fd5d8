package plan

import (
	"context"
	"time"
)

// Planner decides what to do about one request. It keeps nothing in memory,
// changes nothing that it reads, and is safe for concurrent use.
type Planner interface {
	Info() Info
	// Plan returns an error only for a malfunction, such as a failed read. An
	// invalid spec is a Wait.
	Plan(context.Context, Reader, Request) (Plan, error)
}

// Request asks for a plan.
type Request struct {
	// Ref is what to plan for, as [Info.Scope] says. The object may be gone.
	Ref Ref
	Now time.Time
	// Previous holds the results of the plan just before this one, if that made a
	// call or had a step that was not done. It is lost in a restart, so a planner
	// stores what matters.
	Previous []Result
}

// Scope says what one request of a planner covers.
type Scope int

const (
	// PerObject plans each object of the planner's kinds by itself.
	PerObject Scope = iota
	// PerNamespace plans those of one namespace together. The request has no name.
	PerNamespace
	// PerCluster plans all of them together, and also once at start. The request
	// has neither name nor namespace.
	PerCluster
)

// Info describes a planner to whatever runs it.
type Info struct {
	// Name is a lower-case DNS label, used in flags, events and metrics.
	Name string
	// For lists the kinds whose objects give rise to requests. They count as read.
	For   []KindInfo
	Scope Scope
	// Reads and Writes list all other access, from which RBAC rules are derived.
	// Writing a kind gives no right to read it.
	Reads  []KindInfo
	Writes []Access
	// AnyKind is set by a planner that also reads and writes kinds named by its input.
	AnyKind bool
	// Workers, if set, takes the place of a driver's default for how many requests are planned
	// at once. Keep it low if they all write one object, since all but one must then try again.
	Workers int
}

// Access is a kind and the ways in which a planner writes it.
type Access struct {
	Kind  KindInfo
	Verbs []Verb
	// Subresource, if set, is all that the verbs apply to.
	Subresource string
}

// On returns the same Access to a subresource instead of the object itself, for steps
// made with [Step.On]. A planner that patches both lists both.
func (a Access) On(subresource string) Access {
	a.Subresource = subresource
	return a
}

// Allow returns the Access that lets a planner write the kind with these verbs.
func (k KindInfo) Allow(verbs ...Verb) Access { return Access{Kind: k, Verbs: verbs} }

// Kinds returns every kind that the planner names, perhaps more than once.
func (i Info) Kinds() []KindInfo {
	kinds := append(append([]KindInfo{}, i.For...), i.Reads...)
	for _, access := range i.Writes {
		kinds = append(kinds, access.Kind)
	}
	return kinds
}

// RequestFor returns the reference of the request that covers an object of one of
// the planner's kinds.
func (i Info) RequestFor(object Ref) Ref {
	switch i.Scope {
	case PerNamespace:
		return Ref{GVK: i.For[0].GVK, Namespace: object.Namespace}
	case PerCluster:
		return Ref{GVK: i.For[0].GVK}
	default:
		return object
	}
}
