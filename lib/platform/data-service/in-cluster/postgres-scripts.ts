/**
 * The image applies its password only to an empty volume, and the volume outlives the Secret. So a server that has data
 * is first started with no network, to be given the Secret's password. psql quotes it, so it stays text.
 */
export const SET_PASSWORD = String.raw`set -eu
[ -s "$PGDATA/PG_VERSION" ] || exit 0
chmod 0700 "$PGDATA"
socket=$(mktemp -d)
pg_ctl start --wait --timeout=86400 --options="-c listen_addresses='' -c port=5432 -c unix_socket_directories=$socket"
trap 'pg_ctl stop --wait --timeout=86400 --mode=fast' EXIT
psql --no-psqlrc --host="$socket" --port=5432 --username="$POSTGRES_USER" --dbname="$POSTGRES_DB" --set=ON_ERROR_STOP=1 <<'SQL'
\getenv password POSTGRES_PASSWORD
SET log_min_error_statement = panic;
SET log_statement = none;
ALTER ROLE CURRENT_USER PASSWORD :'password';
SQL
`;

/** Over TCP, because the socket already answers while the image is still creating the database. */
export const IS_SERVING = 'pg_isready --quiet --host="$POD_IP" --username="$POSTGRES_USER" --dbname="$POSTGRES_DB"';
