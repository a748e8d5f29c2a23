// The application in the tier's pods. With a database's variables, /rows gives what its table `notes` holds.
// As `migrate` it adds a row for its $RELEASE, as `report` it reads the rows, and as `work` it serves nothing.
const { execFile } = require('node:child_process');
const { createServer } = require('node:http');
const process = require('node:process');
const { setInterval } = require('node:timers');
const { promisify } = require('node:util');

const {
  DB_HOST,
  DB_PORT,
  DB_USER,
  DB_PASSWORD,
  DB_NAME,
  REDIS_HOST,
  REDIS_PASSWORD,
  RELEASE,
  PATH,
  PORT = 8080,
} = process.env;
const env = {
  PATH,
  PGHOST: DB_HOST,
  PGPORT: DB_PORT,
  PGUSER: DB_USER,
  PGPASSWORD: DB_PASSWORD,
  PGDATABASE: DB_NAME,
  PGCONNECT_TIMEOUT: 5,
  REDISCLI_AUTH: REDIS_PASSWORD,
};
const run = async (program, ...args) => (await promisify(execFile)(program, args, { env })).stdout.trim();
const query = (sql) => run('psql', '--no-align', '--tuples-only', '--command', sql);

async function rows() {
  if (REDIS_HOST) await run('redis-cli', '-e', '-h', REDIS_HOST, 'DBSIZE');
  return query('SELECT * FROM notes ORDER BY 1');
}

function serve() {
  createServer((request, response) => {
    if (request.url !== '/rows') return response.end('ok');
    rows().then(
      (text) => response.end(text),
      (error) => response.writeHead(500).end(error.message),
    );
  }).listen(PORT);
}

const commands = {
  migrate: () =>
    query(
      RELEASE === 'broken'
        ? 'ALTER TABLE missing ADD note text'
        : `CREATE TABLE IF NOT EXISTS notes (note text UNIQUE); INSERT INTO notes VALUES ('${RELEASE}') ON CONFLICT DO NOTHING`,
    ),
  report: rows,
  work: () => setInterval(() => {}, 60_000),
};
(commands[process.argv[2]] ?? serve)();
process.on('SIGTERM', () => process.exit());
