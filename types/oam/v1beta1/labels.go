package v1beta1

// Labels of rendered objects.
const (
	// LabelAppName and LabelAppNamespace together say which Application owns an object.
	LabelAppName      = "app.oam.dev/name"
	LabelAppNamespace = "app.oam.dev/namespace"
	// LabelAppRevision names the Application's revision.
	LabelAppRevision = "app.oam.dev/appRevision"
	// LabelAppRevisionHash is the hash of that revision.
	LabelAppRevisionHash = "app.oam.dev/app-revision-hash"
	// LabelComponent names the component.
	LabelComponent = "app.oam.dev/component"
	// LabelComponentRevision names the component's revision.
	LabelComponentRevision = "app.oam.dev/revision"
	// LabelResourceType is ResourceTypeWorkload or ResourceTypeTrait.
	LabelResourceType = "app.oam.dev/resourceType"
	// LabelWorkloadType is the component's type, on its workload.
	LabelWorkloadType = "workload.oam.dev/type"
	// LabelTraitType is the trait's type, or AuxiliaryWorkload, on every other object.
	LabelTraitType = "trait.oam.dev/type"
	// LabelTraitResource is the object's key under the template's outputs.
	LabelTraitResource = "trait.oam.dev/resource"
)

// Values of those labels.
const (
	ResourceTypeWorkload = "WORKLOAD"
	ResourceTypeTrait    = "TRAIT"
	// AuxiliaryWorkload stands for the trait type of a component's own further objects.
	AuxiliaryWorkload = "AuxiliaryWorkload"
)

// Annotations that users set.
const (
	// AnnotationPublishVersion makes an Application take a new revision exactly when the value changes.
	AnnotationPublishVersion = "app.oam.dev/publishVersion"
	// AnnotationAutoUpdate set to "true" makes an Application follow edits of its definitions.
	AnnotationAutoUpdate = "app.oam.dev/autoUpdate"
	// AnnotationWorkflowName reaches templates as context.workflowName.
	AnnotationWorkflowName = "app.oam.dev/workflowName"
	// AnnotationFilterLabelKeys lists, with commas, the Application's labels that its objects do not get.
	AnnotationFilterLabelKeys = "filter.oam.dev/label-keys"
	// AnnotationFilterAnnotationKeys is the same for annotations.
	AnnotationFilterAnnotationKeys = "filter.oam.dev/annotation-keys"
	// AnnotationDefinitionRevisionName on a definition acts as spec.version, if that is empty.
	AnnotationDefinitionRevisionName = "definitionrevision.oam.dev/name"
)
