package v1alpha1

// CreatedByLabel holds "namespace.name": on a binding its policy's, and on a work
// its binding's.
const CreatedByLabel = "karmada.io/created-by"

// DrivenByLabel holds, on a template that has no binding yet, the "namespace.name"
// of the policy that claims it.
const DrivenByLabel = "karmada.io/driven-by"

// The types of a PropagationWork's conditions.
const (
	WorkApplied     string = "Applied"
	WorkProgressing string = "Progressing"
	WorkAvailable   string = "Available"
	WorkDegraded    string = "Degraded"
)
