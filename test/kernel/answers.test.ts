import assert from 'node:assert/strict';
import { appendFileSync, readdirSync, readFileSync, renameSync, statSync, writeFileSync } from 'node:fs';
import { digestOf } from '../../src/calls/digest.ts';
import { openAnswerFiles } from '../../src/kernel/answers/answer-files.ts';
import { openCache } from '../../src/kernel/cache.ts';
import { countedGame } from '../support/counted-game.ts';
import { project, until } from '../support/project.ts';
import { itIf, itInAll } from '../support/tiers.ts';

const measuring = (trials, x = 0.5) => `await measure(fight, [${x}], { trials: ${trials} });`;
const answerFiles = ({ path }) =>
  readdirSync(path('a.runs/.cache'))
    .filter((name) => name.startsWith('answers-'))
    .map((name) => path(`a.runs/.cache/${name}`));
const meanOf = ({ result }, metric = 'score') => result.candidates[0].metrics[metric].mean;

/** What a spot check plays of a game with varied outcomes, where so many trials come from the cache. */
const spots = (trials) => Math.floor(Math.min(8, Math.max(3, trials / 10)));

describe("a simulator's cached answers", () => {
  for (const [protocol, trials] of [
    ['lines', 400],
    ['files', 12],
  ]) {
    itIf(protocol === 'lines')(
      `spare every game after an edit, on any number of threads, by '${protocol}'`,
      async () => {
        const home = countedGame(protocol === 'lines' ? 'await evolve(fight, { budget: 400 });' : measuring(trials), {
          protocol,
        });
        const first = await home.play();
        assert.ok(first.played.length > trials / 2);
        for (const workers of ['1', '3']) {
          home.touch();
          const { played, digests, results, stderr } = await home.play(['--workers', workers]);
          assert.equal(played.length, spots(trials));
          assert.deepEqual(digests, first.digests);
          assert.deepEqual([results[0].cached, results[0].reused], [false, first.results[0].result.trials]);
          assert.match(stderr, /\d+ trials from the cache/);
        }
        assert.ok(answerFiles(home).length <= 64);
        assert.doesNotMatch(home.records()['run.json'], /reused|unconfirmed/);
      },
    );
  }

  itInAll('leave only the new games to play, and give the records of a run without them', async () => {
    const [home, cold] = [countedGame(measuring(40)), countedGame(measuring(60))];
    await home.play();
    home.edit('a.ga-run', 'trials: 40', 'trials: 60');
    assert.equal((await home.play()).played.length, 20 + spots(40) + 2);
    await cold.play();
    assert.deepEqual(home.records(), cold.records());
  });

  itInAll("spare a sweep's games", async () => {
    const home = countedGame("await sweep(fight, { budget: 100, seeds: 2, over: { algorithm: ['ga', 'random'] } });");
    const first = await home.play();
    home.touch();
    const { played, digests, results } = await home.play();
    assert.equal(played.length, spots(400));
    assert.deepEqual(digests, first.digests);
    assert.equal(results[0].reused, results[0].result.trials);
  });

  itInAll("are not used for another game's files or options, but outlast a new timeout", async () => {
    const home = countedGame(measuring(20));
    const first = await home.play();
    const game = home.read('game.mjs');
    home.edit('game.mjs', 'total = 0', 'total = 5');
    const changed = await home.play();
    assert.equal(changed.results[0].reused, 0);
    assert.ok(Math.abs(meanOf(changed.results[0]) - meanOf(first.results[0]) - 5) < 1e-9);
    home.write('game.mjs', game);
    home.edit('a.ga-run', '"timeout":60', '"timeout":90');
    assert.equal((await home.play()).played.length, spots(20));
    home.edit('a.ga-run', '"args":[', '"args":["--no-warnings",');
    assert.equal((await home.play()).results[0].reused, 0);
  });

  itInAll("tell apart equal inputs by the trial's seed and the call's number", async () => {
    const fitness = 'async () => ({ won: true, score: (await game({ x: 1 })).score + (await game({ x: 1 })).score })';
    const { played, results } = await countedGame(measuring(4), { protocol: 'files', fitness }).play();
    assert.equal(results[0].reused, 0);
    assert.ok(played.length >= 8);
  });

  itInAll('are gone round by --fresh, verify and replay', async () => {
    const home = countedGame(`const [{ samples }] = await measure(fight, [0.5], { trials: 20 });
show(await replay(fight, 0.5, samples[3]));`);
    await home.play();
    assert.equal((await home.play()).played.length, spots(20) + 1);
    assert.ok((await home.play(['--fresh'])).played.length > 21);
    const [before, kept] = [home.games().length, answerFiles(home).map((file) => readFileSync(file, 'utf8'))];
    assert.equal((await home.run('verify', 'a.ga-run')).code, 0);
    assert.ok(home.games().length - before > 21);
    assert.deepEqual(
      answerFiles(home).map((file) => readFileSync(file, 'utf8')),
      kept,
    );
  });

  it('are dropped when a spot check differs, even among new ones, and the call is played again', async () => {
    const home = countedGame(measuring(20));
    await home.play();
    home.edit('a.ga-run', 'trials: 20', 'trials: 30');
    const { results, stderr } = await home.play([], { BONUS: '7' });
    assert.match(stderr, /The game no longer plays as the cache has it, so the call is played again/);
    assert.deepEqual(results[0].reused, 0);
    assert.ok(meanOf(results[0]) > 7.5);
  });

  itInAll("are not all that is dropped then: so are a sweep's runs, and other calls' results", async () => {
    const sweeping = "await sweep(fight, { budget: 100, seeds: 2, over: { algorithm: ['ga', 'random'] } });";
    const [home, cold] = [0, 1].map(() => countedGame(`${sweeping}\n${measuring(20)}`));
    await home.play();
    for (const one of [home, cold]) one.edit('a.ga-run', "'random'", "'random', 'auto'");
    const [again, fresh] = [await home.play([], { BONUS: '7' }), await cold.play([], { BONUS: '7' })];
    assert.deepEqual(again.digests, fresh.digests);
  });

  it('never answer a check, and neither does its own last result', async () => {
    const home = countedGame('await check(fight, 0.6, { budget: 900 });');
    const first = await home.play();
    const { played, results } = await home.play();
    assert.deepEqual([played.length, results[0].cached, results[0].reused], [first.played.length, false, 0]);
  });

  itInAll('and results follow what the game answered outside any trial', async () => {
    const fitness = '() => ({ won: true, score: globalThis.level })';
    const home = countedGame(`globalThis.level = (await game({})).score;\n${measuring(2)}`, { fitness });
    await home.play();
    assert.equal(meanOf((await home.play([], { BONUS: '7' })).results[0]), 7);
  });

  itInAll('are all dropped when --fresh finds one of them out of date', async () => {
    const home = countedGame(measuring(30));
    await home.play();
    home.edit('a.ga-run', 'trials: 30', 'trials: 10');
    await home.play(['--fresh', '--workers', '1'], { BONUS: '7' });
    home.edit('a.ga-run', 'trials: 10', 'trials: 31');
    const [call] = (await home.play([], { BONUS: '7' })).results;
    assert.deepEqual(call.reused, 10);
  });

  for (const trouble of ['dies', 'hangs', 'babbles', 'complains']) {
    itIf(trouble === 'dies')(`hold nothing of a game that ${trouble}`, async () => {
      const fitness = `async (x, { seed }) => { const answer = await game({ x, seed });
  if (answer.error) throw new Error(answer.error);
  return answer; }`;
      const options = { fitness, timeout: trouble === 'hangs' ? 2 : 60 };
      const [home, cold] = [countedGame(measuring(20), options), countedGame(measuring(20), { fitness })];
      await assert.rejects(home.play([], { TROUBLE: trouble }), /fitness failed: (The simulator|no licence)/);
      if (trouble === 'hangs') home.edit('a.ga-run', '"timeout":2', '"timeout":60');
      assert.deepEqual((await home.play()).digests, (await cold.play()).digests);
    });
  }

  itInAll('outlast a kill and an edit, less only the games that were under way', async () => {
    const [home, cold] = [countedGame(measuring(200)), countedGame(measuring(200))];
    const env = { HOLD_AFTER: '11' };
    const { child, ended } = home.start(['run', 'a.ga-run', '--workers', '2'], { env });
    await until(() => home.games().length >= 12);
    child.kill('SIGKILL');
    await ended;
    home.touch();
    const { results, digests } = await home.play();
    assert.ok(results[0].reused >= 10);
    assert.deepEqual(digests, (await cold.play()).digests);
  });

  itInAll('hold nothing of a game that was edited during the run, even if it is put back', async () => {
    const [home, cold] = [0, 1].map(() => countedGame(measuring(20), { protocol: 'files' }));
    const game = home.read('game.mjs');
    const edited = home.play([], { HOLD_AFTER: '2' });
    await until(() => home.games().length >= 3);
    home.write('next.mjs', game.replace('total = 0', 'total = 5'));
    renameSync(home.path('next.mjs'), home.path('game.mjs'));
    home.write('go', '');
    await assert.rejects(edited, /game.mjs changed during the run/);
    home.write('game.mjs', game);
    const { results, digests } = await home.play();
    assert.equal(results[0].reused, 0);
    assert.deepEqual(digests, (await cold.play()).digests);
  });

  itInAll('do not keep workers out of the slow games that follow them', async () => {
    const home = countedGame(measuring(300));
    await home.play();
    home.edit('a.ga-run', '[0.5]', '[0.5, 0.9]');
    const { played } = await home.play([], { SHARED_FROM: '0.9' });
    const players = played.filter((line) => line.includes('"x":0.9')).map((line) => line.split(' ')[0]);
    const counts = [...new Set(players)].map((one) => players.filter((other) => other === one).length);
    assert.equal(counts.length, 2);
    assert.ok(Math.min(...counts) > 10, `${counts}`);
  });

  itInAll('leave a process that remembers as it would have been', async () => {
    const fitness = `async (x, { seed }) => { await game({ add: 3 }); const answer = await game({ x, seed });
  return (await game({ add: -3 }), answer); }`;
    const home = countedGame(`await game({ add: 10 });\n${measuring(10)}`, { fitness });
    await home.play();
    for (const [from, to] of [
      ['[0.5]', '[0.25]'],
      ['add: 10', 'add: 20'],
    ]) {
      home.edit('a.ga-run', from, to);
      assert.deepEqual((await home.play()).digests, (await home.play(['--fresh'])).digests);
    }
  });

  const SIDE_INPUTS = {
    'a variable of the environment': ['process.env.BONUS = bonus;', ''],
    'a file that a cell writes': ['fs.writeFileSync("bonus.txt", bonus);', ''],
    'a file that the trial writes': ['globalThis.now = bonus;', 'fs.writeFileSync("bonus.txt", globalThis.now);'],
  };
  for (const [name, [above, inTrial]] of Object.entries(SIDE_INPUTS)) {
    itIf(name.includes('variable'))(`follow ${name}`, async () => {
      const code = `for (const bonus of ['0', '4']) { ${above} ${measuring(3)} }`;
      const fitness = `(x, { seed }) => { ${inTrial} return game({ x, seed, reads: 'bonus.txt' }); }`;
      const { results } = await countedGame(code, { protocol: 'files', fitness }).play(['--workers', '1']);
      assert.equal(results[1].reused, 0);
      assert.ok(Math.abs(meanOf(results[1]) - meanOf(results[0]) - 4) < 1e-9);
    });
  }

  itInAll('are not kept for a game that leaves a file for the trial to read', async () => {
    const fitness = `async (x, { seed }) => { const writes = seed + '.txt', { won } = await game({ x, seed, writes });
  const score = Number(fs.readFileSync(writes, 'utf8'));
  return (fs.rmSync(writes), { won, score }); }`;
    const home = countedGame(measuring(10), { fitness });
    const first = await home.play();
    home.touch();
    assert.deepEqual((await home.play()).digests, first.digests);
  });
});

describe('the files of answers', () => {
  /** Keys that share one file. */
  const keyOf = (i) => `00${digestOf([i]).slice(2)}`;
  function open() {
    const home = project();
    return { home, files: openAnswerFiles(home.path('a.ga-run'), 'game') };
  }

  it('give an answer whole or not at all, wherever a write was cut or a byte damaged', () => {
    const { home, files } = open();
    const answers = ['12345', '{"name":"Zoë"}'];
    answers.forEach((answer, i) => files.put(keyOf(i), answer));
    const [file] = answerFiles(home);
    const whole = readFileSync(file);
    for (let at = 0; at < whole.length; at++) {
      for (const bytes of [whole.subarray(0, at), Buffer.from(whole).fill('7', at, at + 1)]) {
        writeFileSync(file, bytes);
        files.put(keyOf(2), 'true');
        answers.forEach((answer, i) => assert.ok([answer, undefined].includes(files.get(keyOf(i)))));
        assert.equal(files.get(keyOf(2)), 'true');
      }
    }
    writeFileSync(file, whole);
    appendFileSync(file, '\n00');
    assert.deepEqual([files.get(keyOf(0)), files.get(keyOf(1))], answers);
  });

  it('stay within 2 MB each, by losing their oldest answers, and take none above 1 MB', () => {
    const { home, files } = open();
    const answer = JSON.stringify('x'.repeat(100_000));
    for (let i = 0; i < 70; i++) {
      assert.ok(files.put(keyOf(i), answer));
      assert.ok(statSync(answerFiles(home)[0]).size <= 2_000_000);
    }
    assert.deepEqual([files.get(keyOf(0)), files.get(keyOf(62))], [undefined, answer]);
    assert.equal(files.put(keyOf(70), JSON.stringify('x'.repeat(1_000_000))), false);
  });

  it('are pruned to 4,096, however many versions of the game there were', () => {
    const { home } = open();
    for (let version = 0; version < 4200; version++)
      openAnswerFiles(home.path('a.ga-run'), `game${version}`).put(keyOf(0), '1');
    openCache({ path: home.path('a.ga-run'), cache: 'use' }).prune();
    assert.equal(answerFiles(home).length, 4096);
  });
});
