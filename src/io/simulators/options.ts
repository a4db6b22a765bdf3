// What `simulator` takes, and the checks of it.
import inspector from 'node:inspector';
import { isPlainObject, listed, quote, requireKnown } from '../../input/messages.ts';
import { folderOfData } from '../game-data/data-folder.ts';
import type { GameData } from '../game-data/game-data.ts';
import { IN_COPY, namesIn } from './launch.ts';

export interface SimulatorOptions<Out> {
  /** A program's name or path. Of a list, the first that is found. With `data`, '{dir}/game' is started in the copy. */
  command: string | readonly string[];
  /** A file or folder that one of these names counts as one of `files`. */
  args?: readonly string[];
  /**
   * 'lines': one long-lived process, a JSON line each way; the reply starts with `ga-run:`, and other output is log.
   * 'files': a process per trial, with {input} and {output} in `args`.
   * 'socket': one long-lived process, which connects to 127.0.0.1 at the {port} in `args`, sends the {token} in `args`
   * as its first line, and then answers each line of JSON with one. Its stdout is only log.
   * 'log': a process per trial that knows nothing of ga-run. `{name}` in `args` and `env` stands for that field of the
   * input, such as `{seed}`.
   */
  protocol?: 'lines' | 'files' | 'socket' | 'log';
  /**
   * For 'log': the outcome, from all that the game printed on stdout and then on stderr. Undefined says that the game
   * did not finish: an error that shows the log.
   */
  read?(log: string, game: { dir?: string; exitCode: number }): Out | undefined;
  /**
   * For 'log' and 'files'. The game runs on a private copy of the data's folder, at `{dir}`, into which the input's
   * fields that name a place are written. The user's own files are never touched, and count among `files`.
   */
  data?: GameData<string>;
  /** Environment variables for the game, over those of ga-run itself. */
  env?: Record<string, string>;
  /**
   * Files, folders and globs that make up the simulator: a change to one makes results stale, and its cached answers
   * too. One that starts with `!` is left out, such as '!*.log'. Only with `data` may it be left off.
   */
  files?: readonly string[];
  /** Seconds for one answer, its start included. Default 60. */
  timeout?: number;
}

/** What `args` must hold. */
const PLACES = { lines: [], files: ['{input}', '{output}'], socket: ['{port}', '{token}'], log: [] };

const isTexts = (value: unknown): boolean => Array.isArray(value) && value.every((item) => typeof item === 'string');

type Checked<Out> = Required<Omit<SimulatorOptions<Out>, 'read' | 'data'>> &
  Pick<SimulatorOptions<Out>, 'read' | 'data'>;

export function checked<Out>(options: SimulatorOptions<Out>): Checked<Out> {
  requireKnown('simulator', 'option', options, [
    'command',
    'args',
    'protocol',
    'read',
    'data',
    'env',
    'files',
    'timeout',
  ]);
  const { command, args = [], protocol = 'lines', read, data, env = {}, files = data && [], timeout = 60 } = options;
  function require(holds: boolean, name: keyof typeof options, what: string): void {
    if (!holds) throw new Error(`simulator: ${name} must be ${what}, but is ${quote(options[name], 120)}.`);
  }
  const commands = [command].flat();
  require(isTexts(commands) &&
    commands.length > 0 &&
    !commands.includes(''), 'command', "a program's name or path, or a list of them");
  require(isTexts(args), 'args', 'a list of strings');
  require(Object.hasOwn(PLACES, protocol), 'protocol', "'lines', 'files', 'socket' or 'log'");
  if (!isPlainObject(env)) throw new Error("simulator: env must be an object, such as { LEVEL: 'cave' }.");
  // Values are not shown, since one may be a password.
  const [unfit] = Object.entries(env).find(([name, value]) => !/^[^=]+$/.test(name) || typeof value !== 'string') ?? [];
  if (unfit !== undefined)
    throw new Error(`simulator: in env, ${quote(unfit)} must be a variable's name, with a string as its value.`);
  require(isTexts(files), 'files', "a list of the simulator's files and folders");
  require(typeof timeout === 'number' &&
    timeout > 0 &&
    timeout <= 1e6, 'timeout', 'above 0 and at most 1,000,000 seconds');
  const hasPlaces = PLACES[protocol].every((place) => args.some((arg) => arg.includes(place)));
  require(hasPlaces, 'args', `a list with ${listed(PLACES[protocol])}, for the protocol '${protocol}'`);
  if (protocol === 'log') require(typeof read === 'function', 'read', "a function from the game's log to its outcome");
  else require(read === undefined, 'protocol', "'log', since read is given");
  if (data !== undefined) {
    require(folderOfData(data) !== undefined, 'data', 'what gameData gives, after await');
    require(protocol === 'log' || protocol === 'files', 'protocol', "'log' or 'files', since data is given");
    if (!namesIn({ args, env }).includes('dir') && !commands.every((one) => one.startsWith(IN_COPY)))
      throw new Error(
        "simulator: nothing tells the game where its copy of the data is, so it would play your own files, whatever the design. Put {dir} in args or env, or start the command with it, as in '{dir}/game'.",
      );
  }
  // A debugger may hold either side for as long as it likes.
  const seconds = inspector.url() ? 1e6 : timeout;
  return { command, args: [...args], protocol, read, data, env: { ...env }, files: files!, timeout: seconds };
}
