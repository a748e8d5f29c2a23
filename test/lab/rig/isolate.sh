#!/bin/sh
# Runs a command in a network namespace of its own, with only loopback.
# Crossplane's programs listen on all interfaces, and providers on fixed ports.
set -eu
for program in unshare nsenter ip; do
  command -v "$program" >/dev/null || {
    echo "The lab needs Linux, with unshare and nsenter (util-linux) and ip (iproute2) on PATH; $program is missing." >&2
    exit 1
  }
done

# Nothing can be downloaded once inside.
npx tsx "$(dirname "$0")/fetch-crds.ts"

# The caller keeps their own uid, since PostgreSQL refuses to run as root.
if [ "$(id -u)" = 0 ]; then as_user=; else as_user='--map-current-user --keep-caps'; fi
exec unshare $as_user --net sh -c 'ip link set lo up && exec "$@"' isolate "$@"
