package v1alpha1_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"sigs.k8s.io/yaml"

	kusion "github.com/kubeplan/kubeplan/types/kusionstack/v1alpha1"
)

// collaSetWith returns a valid set with more of its spec decoded over it.
func collaSetWith(t *testing.T, spec string) *kusion.CollaSet {
	t.Helper()
	set := &kusion.CollaSet{}
	set.Name = "web"
	const valid = `{selector: {matchLabels: {app: web}}, template: {metadata: {labels: {app: web}}, spec: {containers: [{name: app, image: app}]}}}`
	require.NoError(t, yaml.UnmarshalStrict([]byte(valid), &set.Spec))
	require.NoError(t, yaml.UnmarshalStrict([]byte(spec), &set.Spec))
	return set
}

func TestCollaSetValidation(t *testing.T) {
	tests := map[string][]string{
		`{updateStrategy: {rollingUpdate: {byPartition: {partition: 9}}}}`:    nil,
		`{scaleStrategy: {context: web, podToDelete: [a, a]}}`:                nil,
		`{replicas: -1, historyLimit: -1}`:                                    {"spec.replicas", "spec.historyLimit"},
		`{selector: null}`:                                                    {"spec.selector"},
		`{selector: {matchLabels: null}}`:                                     {"spec.selector"},
		`{selector: {matchLabels: {app: db}}}`:                                {"spec.selector"},
		`{selector: {matchExpressions: [{key: a, operator: Near}]}}`:          {"spec.selector.matchExpressions[0].operator"},
		`{template: {spec: {containers: []}}}`:                                {"spec.template.spec.containers"},
		`{template: {spec: {initContainers: [{name: app}]}}}`:                 {"spec.template.spec.initContainers[0].image", "spec.template.spec.containers[0].name"},
		`{template: {metadata: {annotations: {"bad key": x}}}}`:               {"spec.template.metadata.annotations"},
		`{template: {metadata: {labels: {"bad key": x}}}}`:                    {"spec.template.metadata.labels"},
		`{volumeClaimTemplates: [{metadata: {name: a, labels: {"a b": c}}}]}`: {"spec.volumeClaimTemplates[0].metadata.labels"},
		`{volumeClaimTemplates: [{metadata: {name: Data}}]}`:                  {"spec.volumeClaimTemplates[0].metadata.name"},
		`{volumeClaimTemplates: [{}]}`:                                        {"spec.volumeClaimTemplates[0].metadata.name"},
		`{updateStrategy: {podUpgradePolicy: Rolling}}`:                       {"spec.updateStrategy.podUpgradePolicy"},
		`{updateStrategy: {rollingUpdate: {byPartition: {partition: -1}}}}`:   {"spec.updateStrategy.rollingUpdate.byPartition.partition"},
		`{scaleStrategy: {operationDelaySeconds: -1}}`:                        {"spec.scaleStrategy.operationDelaySeconds"},
		`{scaleStrategy: {podToDelete: [a], podToInclude: [a]}}`:              {"spec.scaleStrategy.podToInclude[0]"},
		`{scaleStrategy: {context: other}}`:                                   {"spec.scaleStrategy.context"},
		`{namingStrategy: {podNamingSuffixPolicy: Ordinal}}`:                  {"spec.namingStrategy.podNamingSuffixPolicy"},

		`{scaleStrategy: {persistentVolumeClaimRetentionPolicy: {whenScaled: Keep}}}`:                       {"spec.scaleStrategy.persistentVolumeClaimRetentionPolicy.whenScaled"},
		`{namingStrategy: {podNamingSuffixPolicy: PersistentSequence}, scaleStrategy: {podToExclude: [a]}}`: {"spec.scaleStrategy.podToExclude"},
	}
	for spec, want := range tests {
		t.Run(spec, func(t *testing.T) {
			var got []string
			for _, err := range collaSetWith(t, spec).Validate(collaSetWith(t, `{}`)) {
				got = append(got, err.Field)
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestCollaSetDefaults(t *testing.T) {
	got := collaSetWith(t, `{}`)
	kusion.SetDefaultCollaSet(got)
	assert.Equal(t, collaSetWith(t, `
historyLimit: 20
namingStrategy: {podNamingSuffixPolicy: Random}
updateStrategy: {podUpgradePolicy: InPlaceIfPossible, operationDelaySeconds: 0, rollingUpdate: {byPartition: {partition: 0}}}
scaleStrategy: {context: web, operationDelaySeconds: 0, persistentVolumeClaimRetentionPolicy: {whenDeleted: Retain, whenScaled: Retain}}
`), got)
}

func TestSetDefaultPodSpec(t *testing.T) {
	got := collaSetWith(t, `{template: {spec: {volumes: [{name: v}], containers: [{name: app, image: "host:5000/app", ports: [{containerPort: 80}]}]}}}`)
	kusion.SetDefaultPodSpec(got)
	assert.Equal(t, collaSetWith(t, `
template:
  spec:
    dnsPolicy: ClusterFirst
    restartPolicy: Always
    schedulerName: default-scheduler
    securityContext: {}
    terminationGracePeriodSeconds: 30
    volumes: [{name: v, emptyDir: {}}]
    containers:
    - name: app
      image: host:5000/app
      imagePullPolicy: Always
      ports: [{containerPort: 80, protocol: TCP}]
      terminationMessagePath: /dev/termination-log
      terminationMessagePolicy: File
`), got)
}
