#!/bin/sh
# Runs the tier's files, each in namespaces of its own. They wait more than they work, so several run at once.
set -eu
if [ -z "${CROSSPLANE_BIN_DIR:-}" ] || [ -z "${UPSTREAM_SOURCE_DIR:-}" ]; then
  cat <<'NOTICE'

################################################################################
#  SKIPPED: npm run test:stack, because CROSSPLANE_BIN_DIR and
#  UPSTREAM_SOURCE_DIR are not both set. Nothing in this run has met a real
#  kubelet, package manager, Flux or Argo CD. See docs/contributing/test-tiers.md.
################################################################################
NOTICE
  exit 0
fi
[ "$(id -u)" = 0 ] || { echo 'The stack tier must run as root: it starts kubelets.' >&2; exit 1; }

# Nothing can be downloaded once inside.
npx tsx "$(dirname "$0")/../../lab/rig/fetch-crds.ts"

options='--selectProjects stack --ci --runInBand --testTimeout=900000'
files=$(jest $options --listTests "$@" | grep '\.test\.ts$' | sort)
[ -n "$files" ] || { echo 'No file of the stack tier matches.' >&2; exit 1; }
# The short ones go last, so that they share one turn.
short='upgrade|getting-started'
{ echo "$files" | grep -Ev "$short" || true; echo "$files" | grep -E "$short" || true; } |
  xargs -P "${STACK_JOBS:-4}" -I FILE sh "$(dirname "$0")/isolate.sh" jest $options --runTestsByPath FILE
