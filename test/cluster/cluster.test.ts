import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { createServer } from 'node:tls';
import { Queue, Worker } from 'bullmq';
import { Redis } from 'ioredis';
import { decode, encode } from '../../src/cluster/encoding.ts';
import { tuned, tuning, UNITS } from '../data/game.ts';
import { closedGate, GATE } from '../support/gates.ts';
import { needs } from '../support/programs.ts';
import { notebook, project, until } from '../support/project.ts';
import { freePort, startRedis } from '../support/redis.ts';
import { itInAll } from '../support/tiers.ts';

/** What a worker must have itself. */
const CHECKOUT = {
  'node_modules/dice/package.json': '{ "name": "dice", "version": "1.0.0", "type": "module", "main": "i.js" }',
  'node_modules/dice/i.js': 'export const sides = 6;',
  'sim.mjs': `import { createInterface } from 'node:readline';
for await (const line of createInterface(process.stdin)) console.log('ga-run:' + JSON.stringify({ power: JSON.parse(line).x * 0.9 }));`,
};

// Each trial logs the worker that plays it. A worker's environment may name gates: one before its first trial, one before
// its second, and one before the sweep's second point.
const FILES = {
  ...CHECKOUT,
  'rules.ts': 'export const bonus = 0.01;',
  'units.csv': 'edge\n0.9\n',
  'a.ga-run': notebook({
    Game: `import { sides } from 'dice';
import { bonus } from './rules.ts';
const [{ edge }] = await readTable('units.csv', { edge: 'number' });
const sim = simulator<{ power: number }>({ command: process.execPath, args: ['sim.mjs'], files: ['sim.mjs'] });
${GATE}
let played = 0;
const game = problem({ genome: gene.real(0, 1), params: { shift: 0 }, goal: target(0.4, { within: 0.25 }), async fitness(x, { rng, params }) {
  if (process.env.NAME) console.log('played by', process.env.NAME);
  const gate = process.env[params.shift > 0 ? 'LATE_GATE' : played++ > 0 ? 'SECOND_GATE' : 'FIRST_GATE'];
  while (gate && isClosed(gate)) await new Promise((done) => setTimeout(done, 20));
  return rng.chance(edge * (await sim({ x })).power + bonus / sides + params.shift);
} });`,
    Run: "const run = await evolve(game, { algorithm: 'ga', population: 6, generations: 3, budget: 160 });",
    Sweep:
      "await sweep(game, { algorithm: 'ga', budget: 40, seeds: 6, over: { params: { shift: [0, run.best.genome / 9] } } });",
  }),
};

/** A folder with the files `key` and `cert`. */
function certificate(context) {
  const made = project();
  const request =
    'req -x509 -newkey rsa:2048 -nodes -keyout key -out cert -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
  execFileSync(needs(context, 'openssl'), request.split(' '), { cwd: made.folder, stdio: 'pipe' });
  return made;
}

describe('what crosses Redis', () => {
  it('comes back as it went, whatever an outcome holds', () => {
    const value = {
      numbers: [NaN, -0, -Infinity, 0.1 + 0.2, 1n, undefined],
      column: new Float64Array([1, NaN, 3]).subarray(1),
      notes: new Map([[new Date(0), new Set(['\uD800'])]]),
      units: { ['__proto__']: { hp: 1 } },
      error: new Error('stuck'),
    };
    assert.deepEqual(decode(encode(value)), value);
  });
});

describe('many machines', () => {
  let redis, expected;
  const started = [];

  async function hire(name, { files = CHECKOUT, url = redis.url, env = {} } = {}) {
    const worker = project(files).start(['worker', '--redis', url, '--workers', '1'], {
      env: { NAME: name, ...env },
    });
    started.push(worker);
    await until(() => worker.output.stderr.includes('Ready'));
    return worker;
  }
  function submit(files = FILES, given = project(files), url = redis.url) {
    const run = given.start(['run', 'a.ga-run', '--redis', url]);
    started.push(run);
    const says = (text) => until(() => (run.output.stdout + run.output.stderr).includes(text), text);
    return { ...given, ...run, says };
  }
  async function assertLocalRecords(run) {
    const { code, stderr } = await run.ended;
    assert.equal(code, 0, stderr);
    assert.deepEqual(run.records(), expected);
  }

  before(async function () {
    redis = await startRedis(needs(this, 'redis-server'));
    const local = project(FILES);
    await local.json('a.ga-run');
    expected = local.records();
  });
  afterEach(() => Promise.all(started.splice(0).map(({ child, ended }) => (child.kill('SIGINT'), ended))));
  after(() => redis?.stop());

  it('wait for a worker, take those that join late, give the local records, and clear up', async () => {
    const run = submit();
    await run.says('Waiting for a worker');
    const gate = closedGate();
    for (const name of ['one', 'two', 'three']) {
      await hire(name, { env: { SECOND_GATE: gate.id } });
      await run.says(`played by ${name}`);
    }
    await gate.open();
    await assertLocalRecords(run);
    assert.equal(new Set(run.output.stdout.match(/played by \w+/g)).size, 3);
    const client = new Redis(redis.url);
    const keys = await client.keys('*');
    client.disconnect();
    assert.deepEqual(
      keys.filter((key) => /[0-9a-f]{64}/.test(key)),
      [],
    );
  });

  itInAll("play on their own copies of a game's data, and verify a result that was applied", async () => {
    const files = { ...tuning(), 'game/map.txt': 'A cave' };
    files['game.sh'] += 'sleep 0.03';
    const local = tuned(files);
    await local.play();
    local.apply();
    // Its checkout has other values than either the record or the submitter.
    const checkout = { ...files, 'game/units.ini': UNITS.replace('30', '5') };
    const worker = await hire('one', { files: checkout });
    const { code, stdout, stderr } = await local.run('verify', 'a.ga-run', '--redis', redis.url);
    assert.match(stdout, /tune: applied/, stderr);
    assert.equal(code, 0);
    assert.match(worker.output.stderr, /Serving "tune"/);
  });

  itInAll('give the local records when a worker is killed in a job', async () => {
    const gate = closedGate();
    const doomed = await hire('stuck', { env: { FIRST_GATE: gate.id } });
    const run = submit();
    await until(() => doomed.output.stderr.includes('Serving'));
    doomed.child.kill('SIGKILL');
    await doomed.ended.then(gate.open);
    await Promise.all([hire('one'), hire('two')]);
    await assertLocalRecords(run);
  });

  itInAll('give the local records when Redis restarts empty, and when the submitter is killed', async () => {
    const [early, late] = [closedGate(), closedGate()];
    const env = { SECOND_GATE: early.id, LATE_GATE: late.id };
    const workers = await Promise.all(['one', 'two', 'three'].map((name) => hire(name, { env })));
    const first = submit();
    await first.says('played by');
    await redis.stop();
    await first.says('is lost');
    await redis.start();
    await early.open();
    await until(() => existsSync(first.path('a.runs/run.json')), 'the first record');
    await until(() => workers.some(({ output }) => output.stderr.includes('Serving "sweep"')));
    first.child.kill('SIGKILL');
    await first.ended;
    await late.open();
    assert.deepEqual(Object.keys(first.records()), ['run.json']);
    await assertLocalRecords(submit(FILES, project({}, first.folder)));
  });

  itInAll('serve two notebooks at once', async () => {
    const otherFiles = { ...FILES, 'units.csv': 'edge\n0.5\n' };
    const [one, other] = [submit(), submit(otherFiles)];
    await Promise.all([one, other].map((run) => run.says('Waiting for a worker')));
    await Promise.all(['one', 'two'].map((name) => hire(name)));
    await assertLocalRecords(one);
    await other.ended;
    assert.notEqual(other.records()['run.json'], expected['run.json']);
    assert.equal((await other.run('verify', 'a.ga-run')).code, 0);
  });

  it('refuse a package or a simulator that differs, by name', async () => {
    const manifest = CHECKOUT['node_modules/dice/package.json'].replace('1.0.0', '2.0.0');
    await hire('odd', { files: { ...CHECKOUT, 'node_modules/dice/package.json': manifest, 'sim.mjs': '// other' } });
    const { code, stderr } = await submit().ended;
    assert.match(
      stderr,
      /refused the job: in its checkout, sim.mjs has changed; the package dice was 1.0.0 and is 2.0.0/,
    );
    assert.equal(code, 1);
  });

  it('refuse another engine', async () => {
    const worker = await hire('one');
    const connection = new Redis(redis.url);
    await new Queue('ga-run', { connection }).add('task', { engine: 99 }, { removeOnFail: true });
    connection.disconnect();
    await until(() => /it has engine \d+, and the run has engine 99/.test(worker.output.stderr));
  });

  itInAll('are sent JSON text, and the run ends when a job fails again and again', async () => {
    const connection = new Redis(redis.url, { maxRetriesPerRequest: null });
    const sent = [];
    async function broken({ data }) {
      sent.push(data.task, await connection.get(`ga-run:blob:${data.remoteCall}`));
      throw new Error('cannot read it');
    }
    const worker = new Worker('ga-run', broken, { connection });
    try {
      const local = project(FILES);
      // With the first call in the cache, the second is sent with its result.
      local.edit('a.ga-run', 'await sweep', 'void 0; // ');
      await local.json('a.ga-run');
      local.write('a.ga-run', FILES['a.ga-run']);
      const { code, stderr } = await submit(FILES, local).ended;
      assert.match(stderr, /A job failed 5 times on the workers of redis:.*: cannot read it/);
      assert.equal(code, 1);
      for (const text of sent.filter(Boolean)) assert.doesNotMatch(JSON.stringify(JSON.parse(text)), /Uint8Array/);
      assert.ok(sent.some((text) => text?.includes('finalists')));
    } finally {
      await worker.close();
      connection.disconnect();
    }
  });

  itInAll('work for a user whose ACL forbids CLIENT and INFO', async () => {
    const admin = new Redis(redis.url);
    await admin.acl('SETUSER', 'narrow', 'on', '>pw', '~ga-run:*', '~bull:ga-run:*', '+@all', '-@dangerous', '-client');
    await admin.del('ga-run:worker');
    admin.disconnect();
    const url = redis.url.replace('//', '//narrow:pw@');
    const run = submit(FILES, project(FILES), url);
    await run.says('Waiting for a worker');
    await hire('one', { url });
    await assertLocalRecords(run);
  });

  itInAll('work on a Redis Cluster, through any of its nodes', async function () {
    const bus = [await freePort(), await freePort()].map(String);
    const nodes = await Promise.all(
      bus.map((own) =>
        startRedis(needs(this, 'redis-server'), (port) => [
          '--port',
          port,
          '--cluster-enabled',
          'yes',
          '--cluster-port',
          own,
        ]),
      ),
    );
    const admins = nodes.map(({ url }) => new Redis(url));
    try {
      await Promise.all(admins.map((admin, i) => admin.cluster('ADDSLOTSRANGE', 8192 * i, 8192 * i + 8191)));
      await admins[0].cluster('MEET', '127.0.0.1', nodes[1].port, bus[1]);
      for (const admin of admins) await until(async () => (await admin.cluster('INFO')).includes('cluster_state:ok'));
      const worker = await hire('one', { url: nodes[0].url });
      const run = submit(FILES, project(FILES), nodes[1].url);
      await assertLocalRecords(run);
      assert.match(run.output.stdout, /played by one/);
      worker.child.kill('SIGINT');
      assert.equal((await worker.ended).code, 130);
    } finally {
      for (const admin of admins) admin.disconnect();
      await Promise.all(nodes.map(({ stop }) => stop()));
    }
  });

  it("send the server's name over TLS", async function () {
    const { path } = certificate(this);
    const names = [];
    const SNICallback = (name, done) => (names.push(name), done(null));
    const server = createServer({ key: readFileSync(path('key')), cert: readFileSync(path('cert')), SNICallback });
    await once(server.listen(0, 'localhost'), 'listening');
    await project().run('worker', '--redis', `rediss://localhost:${server.address().port}`);
    server.close();
    assert.deepEqual(names, ['localhost']);
  });

  itInAll("point at the line of a trial's error, and cut off a trial at its timeout", async () => {
    await hire('one');
    const game = (body, settings) => ({
      'a.ga-run': notebook({
        Run: `const game = problem({ genome: gene.choice([1, 2]), deterministic: true,\n  fitness(x) { ${body} return x; } });
await evolve(game, { algorithm: 'ga', population: 2, generations: 1, ${settings} });`,
      }),
    });
    assert.match(
      (await submit(game("throw new Error('no dice');", '')).ended).stderr,
      /no dice[^]*cell 2 "Run", line 2/,
    );
    const { code, stderr } = await submit(game('while (x === 2);', "timeout: 0.5, onError: 'skip'")).ended;
    assert.match(stderr, /skipped.*timeout of 0.5 s/);
    assert.equal(code, 0);
  });

  itInAll('work over TLS with a password, which is never printed or stored', async function () {
    const secret = 'pa55 w@rd/#';
    const { path } = certificate(this);
    const secure = await startRedis(needs(this, 'redis-server'), (port) => [
      ...['--port', '0', '--tls-port', port, '--tls-auth-clients', 'no', '--requirepass', secret],
      ...['--tls-cert-file', path('cert'), '--tls-key-file', path('key')],
    ]);
    const [env, address] = [{ NODE_EXTRA_CA_CERTS: path('cert') }, `127.0.0.1:${secure.port}`];
    const worker = await hire('one', {
      url: `rediss://${address}`,
      env: { ...env, GA_RUN_REDIS_PASSWORD: secret },
    });
    const { start, records } = project(FILES);
    const tries = [
      [`rediss://:${encodeURIComponent(secret)}@${address}`, 0, /Sweep: 2 points/],
      [`rediss://:pa55-wrong@${address}`, 1, /Cannot use Redis at rediss:.*WRONGPASS/],
      [`redis://:pa55@127.0.0.1:${await freePort()}`, 1, /Cannot use Redis.*ECONNREFUSED/],
      [`rediss://:pa55@127.0.0.1/#@${address}`, 2, /must be a URL/],
    ];
    try {
      for (const [url, exit, message] of tries) {
        const { code, stdout, stderr } = await start(['run', 'a.ga-run', '--json', '--redis', url], { env }).ended;
        assert.match(stderr, message);
        assert.doesNotMatch(stdout + stderr + worker.output.stderr, /pa55/);
        assert.equal(code, exit);
      }
      assert.deepEqual(records(), expected);
    } finally {
      await secure.stop();
    }
  });
});
