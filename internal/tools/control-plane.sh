#!/bin/sh
# Prints the folder that holds kube-apiserver and etcd, installing them if needed.
# Usage: control-plane.sh BIN KUBERNETES_VERSION
set -eu
bin=$1 version=$2

if [ -n "${KUBEBUILDER_ASSETS:-}" ]; then
	echo "$KUBEBUILDER_ASSETS"
elif [ -x "$bin/k8s/bin/kube-apiserver" ] && [ -x "$bin/k8s/bin/etcd" ]; then
	echo "$bin/k8s/bin"
elif command -v micromamba >/dev/null; then
	micromamba create --yes --quiet --prefix "$bin/k8s" --override-channels --channel conda-forge \
		"kubernetes-server=$version" "kubernetes-client=$version" etcd >&2
	echo "$bin/k8s/bin"
else
	# These builds lack the scheduler and the controller manager; tests that need them are skipped.
	go run sigs.k8s.io/controller-runtime/tools/setup-envtest@v0.25.3 use "${version%.*}.x" --bin-dir "$bin/envtest" --print path
fi
