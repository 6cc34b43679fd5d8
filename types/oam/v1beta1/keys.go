package v1beta1

// Labels of rendered objects.
const (
	// AppNameLabel and AppNamespaceLabel together say which Application owns an object.
	AppNameLabel      = "app.oam.dev/name"
	AppNamespaceLabel = "app.oam.dev/namespace"
	// AppRevisionLabel names the Application's revision.
	AppRevisionLabel = "app.oam.dev/appRevision"
	// AppRevisionHashLabel is the hash of that revision.
	AppRevisionHashLabel = "app.oam.dev/app-revision-hash"
	// ComponentLabel names the component.
	ComponentLabel = "app.oam.dev/component"
	// ComponentRevisionLabel names the component's revision.
	ComponentRevisionLabel = "app.oam.dev/revision"
	// ResourceTypeLabel is ResourceTypeWorkload or ResourceTypeTrait.
	ResourceTypeLabel = "app.oam.dev/resourceType"
	// WorkloadTypeLabel is the component's type, on its workload.
	WorkloadTypeLabel = "workload.oam.dev/type"
	// TraitTypeLabel is the trait's type, or AuxiliaryWorkload, on every other object.
	TraitTypeLabel = "trait.oam.dev/type"
	// TraitResourceLabel is the object's key under the template's outputs.
	TraitResourceLabel = "trait.oam.dev/resource"
	// ReplicaKeyLabel is the key under which a replication policy made the object.
	ReplicaKeyLabel = "app.oam.dev/replicaKey"
)

// SharedByAnnotation lists the Applications that share an object, as namespace/name with commas.
const SharedByAnnotation = "app.oam.dev/shared-by"

// Values of those labels.
const (
	ResourceTypeWorkload = "WORKLOAD"
	ResourceTypeTrait    = "TRAIT"
	// AuxiliaryWorkload stands for the trait type of a component's own further objects.
	AuxiliaryWorkload = "AuxiliaryWorkload"
)

// Annotations that users set.
const (
	// PublishVersionAnnotation makes an Application take a new revision exactly when the value changes.
	PublishVersionAnnotation = "app.oam.dev/publishVersion"
	// AutoUpdateAnnotation set to "true" makes an Application follow edits of its definitions.
	AutoUpdateAnnotation = "app.oam.dev/autoUpdate"
	// PausedAnnotation holds an Application's workflow or rollout, unless its value is "false".
	PausedAnnotation = "kubeplan.io/paused"
	// ForgetClustersAnnotation lists, with commas, member clusters that are gone for good. An
	// Application no longer waits to delete its objects there. It counts only while one is not listed.
	ForgetClustersAnnotation = "kubeplan.io/forget-clusters"
	// WorkflowNameAnnotation reaches templates as context.workflowName.
	WorkflowNameAnnotation = "app.oam.dev/workflowName"
	// FilterLabelKeysAnnotation lists, with commas, the Application's labels that its objects do not get.
	FilterLabelKeysAnnotation = "filter.oam.dev/label-keys"
	// FilterAnnotationKeysAnnotation is the same for annotations.
	FilterAnnotationKeysAnnotation = "filter.oam.dev/annotation-keys"
	// DefinitionRevisionNameAnnotation on a definition acts as spec.version, if that is empty.
	DefinitionRevisionNameAnnotation = "definitionrevision.oam.dev/name"
)
