// The simulator protocol 'lines': one long-lived process, with a line of JSON in and a line that starts with `ga-run:`
// out.
import { stripVTControlCharacters } from 'node:util';
import { MOST_REPLY, Program, SimulatorFailure, type Launch } from './program.ts';

const PREFIX = 'ga-run:';
const ADVICE = `. An answer is a whole line on stdout that starts with "${PREFIX}", and must be flushed`;

/** Gives a function that asks once. After a failure it must not be used again. */
function connect(launch: Launch): (input: string) => Promise<unknown> {
  const program = new Program(launch);
  let waiting: { resolve(reply: string): void; reject(failure: SimulatorFailure): void } | undefined;
  let failure: SimulatorFailure | undefined;
  let line = '';

  function fail(why: string, isDeath = false): void {
    failure ??= new SimulatorFailure(why, program.output, isDeath);
    waiting?.reject(failure);
  }

  function endLine(): void {
    // A coloured log often leaves its last code at the start of the next line.
    const whole = (line.includes('\x1B') ? stripVTControlCharacters(line) : line).trimStart();
    line = '';
    if (!whole.startsWith(PREFIX)) return;
    if (whole.length > MOST_REPLY) fail('answered with more than the limit of 10 MB');
    else if (waiting) waiting.resolve(whole.slice(PREFIX.length));
    else fail('answered more than once for one input');
    waiting = undefined;
  }

  program.child.stdout.on('data', (text: string) => {
    text.split(/[\r\n]/).forEach((piece, i) => {
      if (i > 0) endLine();
      line += piece;
    });
    if (line.length <= MOST_REPLY) return;
    endLine();
    // The rest of an endless line of log is log too.
    line = '…';
  });
  void program.ended.then(({ how, code }) => {
    // A crash may have cut the last line short, and half of 125 is still a number.
    if (code === 0) endLine();
    fail(how.startsWith('could not') ? how : `${how} before it answered`, true);
  });

  return (input) => {
    const reply = new Promise<string>((resolve, reject) =>
      failure ? reject(failure) : (waiting = { resolve, reject }),
    );
    program.child.stdin.write(`${input}\n`);
    return program.within(
      launch.timeout,
      reply.then((text) => (failure && !failure.isDeath ? Promise.reject(failure) : program.parse(text))),
      ADVICE,
    );
  };
}

export function linesProtocol(launch: Launch): (input: string) => Promise<unknown> {
  let ask: ReturnType<typeof connect> | undefined;
  return async (input) => {
    try {
      return await (ask ??= connect(launch))(input);
    } catch (error) {
      ask = undefined;
      throw error;
    }
  };
}
