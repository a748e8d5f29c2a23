#!/bin/sh
# Runs a command in network, mount, PID and UTS namespaces of its own, with no route out. Its nodes join the bridge here.
# When the command ends, so does every process that it started, and its folder is deleted.
set -eu
if [ -z "${CROSSPLANE_BIN_DIR:-}" ] || [ -z "${UPSTREAM_SOURCE_DIR:-}" ]; then
  cat <<'NOTICE'

################################################################################
#  SKIPPED: npm run test:stack, because CROSSPLANE_BIN_DIR and
#  UPSTREAM_SOURCE_DIR are not both set. Nothing in this run has met a real
#  kubelet, package manager, Flux or Argo CD. See docs/test-tiers.md.
################################################################################
NOTICE
  exit 0
fi
[ "$(id -u)" = 0 ] || { echo 'The stack tier must run as root: it starts kubelets.' >&2; exit 1; }

# Nothing can be downloaded once inside.
npx tsx "$(dirname "$0")/../../lab/rig/fetch-crds.ts"

TMPDIR=$(mktemp -d)
export TMPDIR
trap 'rm -rf "$TMPDIR"' EXIT
trap 'exit 1' INT TERM
unshare --net --mount --pid --uts --fork --mount-proc --kill-child sh -c '
  set -eu
  ip link set lo up
  ip link add stack type bridge
  ip addr add 10.200.0.1/24 dev stack
  ip link set stack up
  echo "127.0.0.1 localhost" >"$TMPDIR/hosts"
  mount --bind "$TMPDIR/hosts" /etc/hosts
  STACK_HOSTS="$TMPDIR/hosts" "$@"' isolate "$@"
