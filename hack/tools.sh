#!/usr/bin/env bash
# Puts the named tools in .tools/bin, from conda-forge when micromamba is on the
# PATH, and otherwise with the Go toolchain or from Kubernetes' own releases.
# conda-forge has no promtool, so that one comes from apt where there is apt.
set -euo pipefail

kubernetes=1.34.3
envtest_kubernetes=1.34.x
setup_envtest=v0.25.3
etcd=3.4.16
helm=4.2.0
golangci_lint=2.12.2
actionlint=1.7.12
controller_gen=v0.22.0
promtool=v0.313.5

root=$(cd "$(dirname "$0")/.." && pwd)
tools=$root/.tools
mkdir -p "$tools/bin"

go_install() { GOWORK=off GOBIN="$tools/bin" go install "$1"; }

from_conda() {
  micromamba create --yes --quiet --no-rc --override-channels --channel conda-forge --prefix "$tools/conda/$1" "$2"
  ln -sf "../conda/$1/bin/$1" "$tools/bin/$1"
}

from_envtest() {
  [ -x "$tools/bin/setup-envtest" ] || go_install "sigs.k8s.io/controller-runtime/tools/setup-envtest@$setup_envtest"
  assets=$("$tools/bin/setup-envtest" use "$envtest_kubernetes" --bin-dir "$tools/envtest" --print path)
  ln -sf "$assets/$1" "$tools/bin/$1"
}

# envtest's archives have no controller manager. Kubernetes releases it for Linux only.
from_kubernetes_release() {
  local url
  url=https://dl.k8s.io/release/v$kubernetes/bin/linux/$(go env GOHOSTARCH)/$1
  curl --fail --silent --show-error --location --output "$tools/$1.download" "$url"
  echo "$(curl --fail --silent --show-error --location "$url.sha256")  $tools/$1.download" | sha256sum --check --quiet
  chmod +x "$tools/$1.download"
  mv "$tools/$1.download" "$tools/bin/$1"
}

# Unpacks the program with package lists of its own, so it needs no root and installs no service.
promtool_from_apt() (
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  cd "$work"
  mkdir -p lists/partial
  apt=(apt-get -qq -o "Dir::State::Lists=$work/lists" -o "Dir::Cache=$work" -o "APT::Sandbox::User=$(id -un)")
  "${apt[@]}" update
  # Up to Debian 12 it is part of the server's package.
  "${apt[@]}" download promtool 2>/dev/null || "${apt[@]}" download prometheus
  dpkg-deb --extract ./*.deb unpacked
  mv unpacked/usr/bin/promtool "$tools/bin/promtool"
)

# go install refuses a module that has replace directives, so it is built in its own folder.
promtool_from_source() (
  export GOWORK=off
  module=github.com/prometheus/prometheus@$promtool
  go mod download "$module"
  go -C "$(go env GOMODCACHE)/$module" build -o "$tools/bin/promtool" ./cmd/promtool
)

# The tests read the managers' manifests from the modules that hack/capi pins, so
# the binaries must follow that file. go build leaves alone one that is current.
build_cluster_api() {
  local manager
  for manager in core=core control-plane=controlplane/kubeadm bootstrap=bootstrap/kubeadm dev=test/infrastructure/docker; do
    echo "Building .tools/bin/capi-${manager%=*}"
    GOWORK=off go -C "$root/hack/capi" build -ldflags='-s -w' -o "$tools/bin/capi-${manager%=*}" "sigs.k8s.io/cluster-api/${manager#*=}"
  done
}

# install TOOL CONDA_PACKAGE FALLBACK...
install() {
  if command -v micromamba >/dev/null; then from_conda "$1" "$2"; else "${@:3}"; fi
}

for tool in "$@"; do
  case $tool in
    cluster-api) build_cluster_api; continue ;;
    kube-apiserver | etcd | kubectl) [ ! -x "${KUBEBUILDER_ASSETS:-/nonexistent}/$tool" ] || continue ;;
  esac
  [ ! -x "$tools/bin/$tool" ] || continue
  echo "Installing $tool into .tools/bin"
  case $tool in
    kube-apiserver) install "$tool" "kubernetes-server=$kubernetes" from_envtest "$tool" ;;
    kube-controller-manager) install "$tool" "kubernetes-server=$kubernetes" from_kubernetes_release "$tool" ;;
    kubectl) install "$tool" "kubernetes-client=$kubernetes" from_envtest "$tool" ;;
    etcd) install "$tool" "etcd=$etcd" from_envtest "$tool" ;;
    helm) install "$tool" "kubernetes-helm=$helm" go_install "helm.sh/helm/v4/cmd/helm@v4.2.4" ;;
    golangci-lint) install "$tool" "golangci-lint=$golangci_lint" go_install "github.com/golangci/golangci-lint/v2/cmd/golangci-lint@v$golangci_lint" ;;
    actionlint) install "$tool" "actionlint=$actionlint" go_install "github.com/rhysd/actionlint/cmd/actionlint@v$actionlint" ;;
    promtool) if command -v apt-get >/dev/null; then promtool_from_apt; else promtool_from_source; fi ;;
    controller-gen) go_install "sigs.k8s.io/controller-tools/cmd/controller-gen@$controller_gen" ;;
    *) echo "hack/tools.sh: unknown tool $tool" >&2; exit 2 ;;
  esac
done
