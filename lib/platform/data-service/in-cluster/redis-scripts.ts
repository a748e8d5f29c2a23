/**
 * Only the password's hash goes into the configuration, so no character of it needs quoting. Redis does not know its
 * container's limit, and rewriting its log can double its memory, so it evicts at half. Arguments are passed on.
 */
export const START_REDIS = `set -eu
: "\${REDIS_PASSWORD:?the password in the Secret is empty}"
hash=$(printf %s "$REDIS_PASSWORD" | sha256sum | cut -d ' ' -f 1)
exec redis-server - "$@" <<CONFIG
user default on #$hash ~* &* +@all
user probe on nopass +ping
appendonly yes
save ""
maxmemory $((MEMORY_LIMIT / 2))
maxmemory-policy $EVICTION_POLICY
CONFIG
`;

/** As a user that can only ping, so that a changed password leaves the server in its Service. It fails during loading. */
export const IS_SERVING =
  '[ "$(redis-cli -h "$POD_IP" -p "$REDIS_PORT" --user probe --pass none --no-auth-warning PING)" = PONG ]';
