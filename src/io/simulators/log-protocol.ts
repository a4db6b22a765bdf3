// The simulator protocol 'log': a process for each trial, which knows nothing of ga-run. Its outcome is read from what it prints.
import type { Ask, Transcripts } from '../../host/host.ts';
import { frozenCopy } from '../../input/json.ts';
import { messageOf } from '../../input/messages.ts';
import type { Leavings } from '../game-data/private-copy.ts';
import { argumentsOf, filledIn, type Launch } from './launch.ts';
import { Program, SimulatorFailure } from './program.ts';

export type ReadLog = (log: string, game: { dir?: string; exitCode: number }) => unknown;

const MOST_LOG = 50_000_000;

/** All that `read` may look at. It has `leavings` if `read` looked into the copy, and those were few. */
interface Transcript {
  log: string;
  exitCode: number;
  leavings?: Leavings;
}

/** Stdout comes first, since two pipes are read in any order, and a line of one could be cut by the other. */
async function run(launch: Launch): Promise<Transcript & { how: string; output: string }> {
  const program = new Program(launch);
  const printed = ['', ''];
  program.child.stdin.end();
  [program.child.stdout, program.child.stderr].forEach((stream, i) =>
    stream.on('data', (text: string) =>
      printed[0].length + printed[1].length > MOST_LOG ? program.kill() : (printed[i] += text),
    ),
  );
  const { how, code } = await program.within(launch.timeout, program.ended);
  const [[out, errors], { output }] = [printed, program];
  if (out.length + errors.length > MOST_LOG) throw new SimulatorFailure('printed more than the limit of 50 MB', output);
  if (code === null) throw new SimulatorFailure(how, output, { exit: { code } });
  return { log: out + (out && errors && !out.endsWith('\n') ? '\n' : '') + errors, exitCode: code, how, output };
}

export function logProtocol(launch: Launch, read: ReadLog): { ask: Ask; transcripts: Transcripts } {
  const { data } = launch;
  let last: Transcript;

  /** As JSON. Undefined where the game did not finish. */
  function outcomeOf({ log, exitCode }: Transcript, dirOf: () => string | undefined): string | undefined {
    const outcome = read(log, {
      exitCode,
      get dir() {
        return data && dirOf();
      },
    });
    return outcome === undefined || outcome === null ? undefined : JSON.stringify(frozenCopy(outcome, 'the outcome'));
  }

  async function ask(text: string): Promise<string> {
    const input: unknown = JSON.parse(text);
    const fields = argumentsOf(launch, input);
    const play = async (dir?: string): Promise<Awaited<ReturnType<typeof run>> & { dir?: string }> => ({
      ...(await run(filledIn(launch, dir === undefined ? fields : { ...fields, dir }, true))),
      dir,
    });
    const { log, exitCode, how, output, dir } = await (data ? data.play(input, play) : play());
    let outcome: string | undefined;
    let left: Pick<Transcript, 'leavings'> | undefined;
    try {
      outcome = outcomeOf({ log, exitCode }, () => ((left ??= { leavings: data!.copy.handOver() }), dir));
    } catch (error) {
      throw new SimulatorFailure(`${how}, and read failed on its log`, output, {
        detail: messageOf(error),
        exit: exitCode ? { code: exitCode } : undefined,
      });
    }
    if (outcome === undefined)
      throw new SimulatorFailure(`${how}, but read found no end of the game in its log`, output, {
        exit: exitCode ? { code: exitCode } : undefined,
      });
    last = { log, exitCode, ...left };
    return outcome;
  }

  function answerOf(kept: string, text: string): string | undefined {
    const transcript = JSON.parse(kept) as Transcript;
    let isLacking = false;
    let dir: string | undefined;
    function dirOf(): string {
      if ((isLacking = !transcript.leavings)) throw new Error('The cache lacks the files of this game.');
      return (dir ??= data!.copy.prepare(data!.valuesOf(JSON.parse(text)), transcript.leavings));
    }
    try {
      const outcome = outcomeOf(transcript, dirOf);
      return isLacking ? undefined : outcome;
    } catch {
      // The game is played, and a fault of `read` shows then.
      return undefined;
    }
  }

  return { ask, transcripts: { last: () => JSON.stringify(last), answerOf } };
}
