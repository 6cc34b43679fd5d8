// Package match has Kubernetes' rules for what selects or refers to what: label
// selectors, owner references and topology requirements.
package match
