// The application in the tier's pods. With a database's variables, /rows gives what its table `notes` holds.
const { execFile } = require('node:child_process');
const { createServer } = require('node:http');
const process = require('node:process');

const { DB_HOST, DB_PORT, DB_USER, DB_PASSWORD, DB_NAME, PATH, PORT = 8080 } = process.env;
const env = { PATH, PGHOST: DB_HOST, PGPORT: DB_PORT, PGUSER: DB_USER, PGPASSWORD: DB_PASSWORD, PGDATABASE: DB_NAME };

createServer((request, response) => {
  if (request.url !== '/rows') return response.end('ok');
  execFile('psql', ['--no-align', '--tuples-only', '--command', 'SELECT * FROM notes'], { env }, (error, rows, why) =>
    response.writeHead(error ? 500 : 200).end(error ? why : rows.trim()),
  );
}).listen(PORT);
process.on('SIGTERM', () => process.exit());
