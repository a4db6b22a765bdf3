// A simulator's process, from its start to its end.
import { spawn, type ChildProcessWithoutNullStreams } from 'node:child_process';
import type { Socket } from 'node:net';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { host } from '../../host/current-host.ts';
import { statsOf } from '../../host/folders.ts';
import { ownProgram, release, type OwnedProgram } from '../../host/owned.ts';
import { environmentOf, isPath } from '../../host/programs.ts';
import { errorFinder } from './engine-errors.ts';
import { guard } from './guard.ts';
import type { Launch } from './launch.ts';

/** Why a trial got no answer. Its message may be stored, so what the game itself has said goes in `detail`. */
export class SimulatorFailure extends Error {
  readonly detail?: string;
  /** Set where the process ended, so that another may do better. */
  readonly exit?: { code: number | null };

  constructor(
    message: string,
    readonly output: string,
    { detail, exit }: Pick<SimulatorFailure, 'detail' | 'exit'> = {},
  ) {
    super(message);
    [this.detail, this.exit] = [detail, exit];
  }
}

export const MOST_REPLY = 10_000_000;
export const TOO_LONG = 'answered with more than the limit of 10 MB';
const TAIL = 2000;
/** How long the output may stay open after the end: a daemon that the program started can hold it for ever. */
const LINGER_MS = 250;

function notStarted({ command }: Launch, { code }: NodeJS.ErrnoException): string {
  if (
    isPath(command) &&
    host()
      .unwatched(() => statsOf(command))
      ?.isDirectory()
  )
    return `could not be started: it is a folder. Name the program in it${command.endsWith('.app') ? ', under Contents/MacOS' : ''}`;
  if (code === 'EINVAL' && /\.(bat|cmd)$/i.test(command))
    return "could not be started: a batch file needs a shell. Make 'cmd' the command, and put '/c' and the file in args";
  if (code === 'EACCES') return 'could not be started: it may not be executed';
  if (code !== 'ENOENT' && code !== 'ENOTDIR') return `could not be started (${code})`;
  if (isPath(command) && host().unwatched(() => statsOf(command)))
    return 'could not be started: the program that its first line names is missing, or that line ends in CRLF';
  const advice = isPath(command)
    ? ''
    : command.includes(' ')
      ? '. No shell reads the command, so put its arguments in args'
      : ` on the PATH. For one beside the notebook, write ./${command}`;
  return `could not be started: there is no such program${advice}`;
}

function start(launch: Launch): ChildProcessWithoutNullStreams {
  const { command, args, env, folder } = launch;
  try {
    // In a group of its own, so that whatever it starts ends with it.
    const options = { cwd: folder, detached: process.platform !== 'win32', windowsHide: true };
    return host().unwatched(() => spawn(command, args, { ...options, env: environmentOf(command, env) }));
  } catch (error) {
    throw new SimulatorFailure(notStarted(launch, error as NodeJS.ErrnoException), '');
  }
}

export class Program {
  readonly child: ChildProcessWithoutNullStreams;
  /** Says how it ended, once all its output is in. */
  readonly ended: Promise<{ how: string; code: number | null }>;
  /** The end of what it has printed. */
  output = '';
  /** It has finished starting up. */
  hasStarted = false;
  private reported?: { rank: number; failure: SimulatorFailure };
  private onReport?: (failure: SimulatorFailure) => void;
  private readonly owned: OwnedProgram;

  constructor(launch: Launch) {
    const child = start(launch);
    this.child = child;
    this.owned = ownProgram(child);
    const notes = child.pid ? [guard(child.pid), host().own(this.owned)] : [];
    child.stdin.on('error', () => {});
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding('utf8').on('data', (text: string) => (this.output = (this.output + text).slice(-TAIL)));
    }
    const errorIn = errorFinder(() => this.hasStarted);
    child.stderr.on('data', (text: string) => {
      const error = errorIn(text);
      if (error) this.report(error.message, ` at ${error.place}`);
    });
    // An idle simulator must not keep a script alive. While one is awaited, its time limit does.
    for (const handle of [child, child.stdin, child.stdout, child.stderr]) (handle as Socket).unref();
    child.once('exit', () => {
      for (const takeBack of notes) takeBack();
      // The immediate lets what is already in the pipes be read first, however late the timer fires.
      const cut = (): void => void setImmediate(() => [child.stdout, child.stderr].forEach((pipe) => pipe.destroy()));
      const timer = setTimeout(cut, LINGER_MS).unref();
      child.once('close', () => clearTimeout(timer));
    });
    this.ended = new Promise((resolve) => {
      child.once('close', (code, signal) =>
        resolve({ how: signal ? `was killed by ${signal}` : `ended with code ${code}`, code }),
      );
      child.once('error', (error) => resolve({ how: notStarted(launch, error), code: null }));
    });
  }

  kill(): void {
    host().unwatched(() => release([this.owned]));
  }

  /**
   * The game's own error fails the trial that is under way, or else the next. Its bridge and its engine may both report
   * one, by two pipes that are read in any order. The bridge's counts, unless it says only that there was no result.
   */
  report(detail: string, place = ''): void {
    const rank = place ? 1 : detail === 'play returned nothing' ? 0 : 2;
    if (!this.reported || rank > this.reported.rank)
      this.reported = { rank, failure: new SimulatorFailure(`reported an error${place}`, this.output, { detail }) };
    this.onReport?.(this.reported.failure);
  }

  /** A late process is ended, so that its answer is never taken for the next trial's. */
  async within<T>(seconds: number, answer: Promise<T>, advice = (): string => ''): Promise<T> {
    let timer: NodeJS.Timeout | undefined;
    const late = new Promise<never>((_, reject) => {
      timer = setTimeout(
        () => reject(new SimulatorFailure(`gave no answer within its timeout of ${seconds} s${advice()}`, this.output)),
        1000 * seconds,
      );
      this.onReport = reject;
    });
    try {
      if (this.reported) this.onReport!(this.reported.failure);
      const reply = await Promise.race([answer, late]);
      // What it printed before its answer comes by another pipe, which is read in the same turn of the event loop.
      await Promise.race([nextTurn(), late]);
      return reply;
    } catch (error) {
      this.kill();
      if (this.reported) await nextTurn();
      throw this.reported?.failure ?? error;
    } finally {
      clearTimeout(timer);
    }
  }

  requireJson(reply: string): string {
    try {
      JSON.parse(reply);
      return reply;
    } catch {
      throw new SimulatorFailure('answered with something that is not JSON', this.output, {
        detail: reply.trim().slice(0, 200),
      });
    }
  }
}
