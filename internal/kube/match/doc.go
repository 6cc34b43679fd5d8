// Package match has Kubernetes' rules for what selects or refers to what: label
// selectors, tolerations, owner references and topology requirements.
package match
