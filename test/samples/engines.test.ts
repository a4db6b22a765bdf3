// The files that users copy into their games, on the real programs, as `ga-run new` gives them.
import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { chmodSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { simulator } from 'ga-run';
import { isRunning } from '../support/processes.ts';
import { needs } from '../support/programs.ts';
import { newFolder, project, until } from '../support/project.ts';
import { describeInAll } from '../support/tiers.ts';

const BRIEFLY = ['--set', 'budget=200', '--set', 'confirm=40', '--workers', '1', '--json'];

async function copyOf(sample) {
  const home = project();
  assert.equal((await home.run('new', sample, '.')).code, 0);
  return home;
}

/** Runs a sample's notebook for a moment. */
async function winnerOf(home, sample, env = {}) {
  const { code, stdout, stderr } = await home.start(['run', `${sample}.ga-run`, '--fresh', ...BRIEFLY], { env }).ended;
  assert.equal(code, 0, stderr);
  assert.doesNotMatch(stderr, /Warning: (?!The budget|\S+ has too few values)/);
  const { genome, metrics } = JSON.parse(stdout).results[0].result.finalists[0];
  assert.ok(metrics.won.mean > 0 && metrics.won.mean < 1);
  return genome;
}

const compile = (context, { folder }, ...args) =>
  execFileSync(needs(context, 'mcs'), ['-warnaserror', '-out:game.exe', ...args], { cwd: folder, encoding: 'utf8' });

/** Each gives a command for a game that answers `{ echo, pid }`, and fails at an input with "fail" in it. */
const ECHOES = {
  async Python(context) {
    const python = needs(context, 'python3');
    const { write, path } = await copyOf('python');
    write(
      'game/echo.py',
      `import os, ga_run
def play(trial):
    print("a line of log")
    if "fail" in trial: raise ValueError("no such level")
    return {"echo": trial, "pid": os.getpid()}
if not ga_run.serve(play): print("as usual")`,
    );
    return [python, path('game/echo.py')];
  },
  async 'Godot 3'(context) {
    const godot = needs(context, 'godot3-server');
    const { write, path, edit } = await copyOf('godot');
    write(
      'game/echo.gd',
      `extends "ga_run.gd"
func play(trial):
	print("a line of log")
	for frame in 600: yield(get_tree(), "physics_frame")
	if trial.has("fail"): return trial["no such level"]
	return {"echo": trial, "pid": OS.get_process_id()}`,
    );
    write(
      'game/trials.gd',
      'extends Node\nfunc _ready():\n\tprint("as usual")\n\tif not "--ga-run" in str(OS.get_cmdline_args()): get_tree().quit()',
    );
    edit('game/project.godot', /$/, '\n[autoload]\nTrials="*res://echo.gd"\n');
    return [godot, '--fixed-fps', '60', '--path', path('game')];
  },
  async 'C#'(context) {
    const mono = needs(context, 'mono');
    const home = await copyOf('unity');
    home.write(
      'Echo.cs',
      `class Echo {
        static string Play(string trial) {
          System.Console.WriteLine("a line of log");
          if (trial.Contains("fail")) throw new System.Exception("no such level");
          return "{\\r\\n\\"echo\\":" + trial + ",\\n\\"pid\\":" + System.Diagnostics.Process.GetCurrentProcess().Id + "}";
        }
        static void Main() { if (!GaRun.Serve(Play)) System.Console.WriteLine("as usual"); }
      }`,
    );
    compile(context, home, 'Echo.cs', 'Scripts/GaRun.cs');
    return [mono, home.path('game.exe')];
  },
};

for (const [engine, commandOf] of Object.entries(ECHOES)) {
  describe(`the file for ${engine}`, () => {
    let command, args, options;
    before(async function () {
      [command, ...args] = await commandOf(this);
      options = { command, args: [...args, '--ga-run={port}:{token}'], protocol: 'socket', files: [] };
    });

    it('passes long inputs, any letters and the largest seed to one process', async () => {
      const game = simulator(options);
      const inputs = [{ seed: 2 ** 32 - 1, name: 'élf 龍\n"' }, { map: 'x'.repeat(300_000) }, { hp: 0.25 }];
      const answers = await Promise.all(inputs.map(game));
      assert.deepEqual(
        answers.map(({ echo }) => echo),
        inputs,
      );
      assert.equal(new Set(answers.map(({ pid }) => pid)).size, 1);
    });

    it("shows the game's own error", () =>
      assert.rejects(
        simulator(options)({ fail: true }),
        /(ended with code 1 [^]*Last output: [^]*|res:\/\/echo.gd:5: .*)no such level/,
      ));

    it('leaves the game as it is without ga-run', () =>
      assert.match(execFileSync(command, args, { encoding: 'utf8', stdio: 'pipe' }), /as usual/));

    it('ends the game when ga-run has gone', async () => {
      // In a session of its own, where no signal of ga-run's reaches it.
      const game = simulator({ ...options, command: 'setsid', args: ['--wait', command, ...options.args] });
      const { pid, echo } = await game({});
      assert.deepEqual(echo, {});
      const setsid = Number(execFileSync('ps', ['-o', 'ppid=', String(pid)]));
      assert.equal(execFileSync('ps', ['-o', 'comm=', String(setsid)], { encoding: 'utf8' }).trim(), 'setsid');
      process.kill(setsid, 'SIGKILL');
      await until(() => !isRunning(pid), 'the game has ended');
    });
  });
}

describe('a game in Godot 3', () => {
  /** `play` is the body of that function. Its script is the main scene's, unless it is an `autoload`. */
  async function gameWith(context, play, { autoload = false, files = {} } = {}) {
    const [command, home] = [needs(context, 'godot3-server'), await copyOf('godot')];
    const script = `extends "ga_run.gd"\nfunc armour(unit):\n\treturn unit.armour\nfunc _ready():\n\tpass\nfunc play(trial):\n\t${play}`;
    home.write('game/trials.gd', autoload ? 'extends Node' : script);
    if (autoload) home.write('game/own.gd', script);
    if (autoload) home.edit('game/project.godot', /$/, '\n[autoload]\nOwn="*res://own.gd"\n');
    for (const [name, text] of Object.entries(files)) home.write(`game/${name}`, text);
    const args = ['--fixed-fps', '60', '--path', home.path('game'), '--ga-run={port}:{token}'];
    return simulator({ command, args, protocol: 'socket', files: [] });
  }

  it('fails the trial at a script error after which it plays on, with its message and line', async function () {
    const game = await gameWith(this, 'return {"won": armour(trial) == null}');
    assert.deepEqual(await game({ armour: 1 }), { won: false });
    await assert.rejects(game({}), /reported an error at res:\/\/trials.gd:3: armour: Invalid get index 'armour'/);
    assert.deepEqual(await game({ armour: 1 }), { won: false });
  });

  it("fails the trial at one of the engine's own errors", async function () {
    const game = await gameWith(this, 'return {"won": get_node("Boss") == null}');
    await assert.rejects(game({}), /reported an error at .*node.cpp:\d+: .*Node not found: Boss/);
  });

  it('is told to make its script an autoload where it reloads its scene', async function () {
    const play = 'get_tree().reload_current_scene()\n\tfor frame in 3: yield(get_tree(), "idle_frame")\n\treturn 1';
    await assert.rejects((await gameWith(this, play))({}), /freed res:\/\/trials.gd. Make that script an autoload/);
    const game = await gameWith(this, play, { autoload: true });
    assert.deepEqual([await game({}), await game({})], [1, 1]);
  });

  it('is refused while its assets are not imported, or its C# is not built', async function () {
    const refused = (files, why) => assert.rejects(gameWith(this, 'return 1', { files }), why);
    await refused({ 'art/orc.png.import': '' }, /has not imported the assets.*Open it in the editor once/);
    await refused({ 'project.godot': 'config_version=5', 'orc.png.import': '' }, /godot --headless --import --path/);
    await refused({ 'Game.csproj': '', 'Orc.cs': '' }, /is newer than its build.*dotnet build/);
  });
});

describeInAll("an engine's notebook", () => {
  it('runs Python', async function () {
    needs(this, 'python3');
    await winnerOf(await copyOf('python'), 'python');
  });

  it('finds Godot 3 by another name or by a variable, and needs no other program', async function () {
    const [GODOT, PATH, home] = [needs(this, 'godot3-server'), newFolder(), await copyOf('godot')];
    const { stderr } = await home.start(['run', 'godot.ga-run'], { env: { PATH } }).ended;
    assert.match(stderr, /"godot3-server", .* none is found/);
    const winner = await winnerOf(home, 'godot', { PATH, GODOT });
    symlinkSync(GODOT, join(PATH, 'godot'));
    assert.deepEqual(await winnerOf(home, 'godot', { PATH }), winner);
  });

  it("runs Unity's scripts, on Mono with a stand-in for Unity", async function () {
    const [mono, home] = [needs(this, 'mono'), await copyOf('unity')];
    const standIn = join(import.meta.dirname, 'unity-stand-in.cs');
    compile(this, home, '-define:UNITY_5_3_OR_NEWER', 'Scripts/GaRun.cs', 'Scripts/BossTrials.cs', standIn);
    home.write('Build/Game.x86_64', `#!/bin/sh\necho started >> Build/Player.log\nexec ${mono} game.exe "$@"\n`);
    chmodSync(home.path('Build/Game.x86_64'), 0o755);
    await winnerOf(home, 'unity');
    const errorAfter = async (...edit) => (
      home.edit('unity.ga-run', ...edit),
      (await home.run('run', 'unity.ga-run')).stderr
    );
    assert.match(
      await errorAfter('game({ boss, seed })', 'game({ seed })'),
      /reported an error: NullReferenceException.*BossTrials/,
    );
    assert.match(
      await errorAfter('game({ seed', 'game({ boss: { ...boss, armour: 1 }, seed'),
      /Trial has no public field for boss\.armour/,
    );
    assert.match(
      await errorAfter('armour: 1', 'hp: 1000.5'),
      /boss\.hp is 1000\.5, but its field in Trial makes it 1000/,
    );
  });

  it('is given for Godot 4, and says so when that is missing', async () => {
    const { start } = await copyOf('godot4');
    const { stderr } = await start(['run', 'godot4.ga-run'], { env: { PATH: newFolder() } }).ended;
    assert.match(stderr, /"godot4", .* none is found/);
  });
});
