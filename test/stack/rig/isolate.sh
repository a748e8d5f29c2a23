#!/bin/sh
# Runs a command in network, mount, PID and UTS namespaces of its own, with no route out. Its nodes join the bridge here.
# When the command ends, so does every process that it started, and its folder is deleted.
set -eu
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
