// The simulator protocol 'lines': one long-lived process, with a line of JSON in and a line that starts with `ga-run:`
// out.
import { stripVTControlCharacters } from 'node:util';
import type { Ask } from '../../host/host.ts';
import { Conversation, keptRunning } from './conversation.ts';
import type { Launch } from './launch.ts';
import { MOST_REPLY, Program } from './program.ts';

const PREFIX = 'ga-run:';
const ADVICE = `. An answer is a whole line on stdout that starts with "${PREFIX}", and must be flushed. An engine that holds its output back needs the protocol 'socket'`;

function start(launch: Launch): Ask {
  const program = new Program(launch);
  const conversation = new Conversation(program);
  let line = '';

  function endLine(): void {
    // A coloured log often leaves its last code at the start of the next line.
    const whole = (line.includes('\x1B') ? stripVTControlCharacters(line) : line).trimStart();
    line = '';
    if (whole.startsWith(PREFIX)) conversation.hear(whole.slice(PREFIX.length));
  }

  program.child.stdout.on('data', (text: string) => {
    text.split(/[\r\n]/).forEach((piece, i) => {
      if (i > 0) endLine();
      line += piece;
    });
    if (line.length <= 2 * MOST_REPLY) return;
    endLine();
    // The rest of an endless line of log is log too.
    line = '…';
  });
  void program.ended.then(({ how, code }) => {
    // A crash may have cut the last line short, and half of 125 is still a number.
    if (code === 0) endLine();
    conversation.end({ how, code });
  });

  return async (input) => {
    program.child.stdin.write(`${input}\n`);
    const answer = await conversation.answer(launch.timeout, () => ADVICE);
    program.hasStarted = true;
    return answer;
  };
}

export const linesProtocol = (launch: Launch): Ask => keptRunning(() => start(launch));
