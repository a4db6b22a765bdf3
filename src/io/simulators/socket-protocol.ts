// The simulator protocol 'socket': one long-lived process, which connects to a port of this machine, sends its token,
// and then answers each line of JSON with one.
import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Ask } from '../../host/host.ts';
import { messageOf } from '../../input/messages.ts';
import { Conversation, keptRunning } from './conversation.ts';
import { filledIn, type Launch } from './launch.ts';
import { MOST_REPLY, Program, SimulatorFailure } from './program.ts';

/** A game's connection and its process end at about the same time, and either may be heard of first. */
const OTHER_END_MS = 2000;
const LONGEST_TOKEN = 1000;

const ADVICE = {
  absent: '. It never connected: it must connect to 127.0.0.1 at the {port} in args',
  unknown: '. Something connected, but did not send the {token} in args, with a line end, as its first line',
  connected: '. An answer is one line of JSON with a line end, and must be flushed',
};

/** A line that grows past `most` is given as it stands. Gives a function that ends an unfinished one. */
function onLines(socket: Socket, most: () => number, hear: (line: string) => void): () => void {
  let line = '';
  function endLine(): void {
    // This also takes off the byte-order mark of .NET's writers.
    const whole = line.length > most() ? line : line.trim();
    line = '';
    if (whole) hear(whole);
  }
  socket.setEncoding('utf8').on('data', (text: string) => {
    text.split('\n').forEach((piece, i) => {
      if (i > 0) endLine();
      line += piece;
    });
    if (line.length > most()) endLine();
  });
  return endLine;
}

async function listening(): Promise<Server> {
  const server = createServer({ noDelay: true }).listen(0, '127.0.0.1');
  await once(server, 'listening').catch((error: unknown) => {
    throw new SimulatorFailure(`could not be given a port: ${messageOf(error)}`, '');
  });
  return server.unref();
}

async function start(launch: Launch): Promise<Ask> {
  const [server, token] = [await listening(), randomUUID()];
  const port = String((server.address() as AddressInfo).port);
  let program: Program;
  try {
    program = new Program(filledIn(launch, { port, token }));
  } catch (error) {
    server.close();
    throw error;
  }
  program.child.stdin.end();
  const conversation = new Conversation(program);
  const sockets = new Set<Socket>();
  let game: { socket: Socket; closed: Promise<unknown>; endLine(): void } | undefined;
  let state: keyof typeof ADVICE = 'absent';
  let unsent = '';
  const aWhile = (): Promise<undefined> => sleep(OTHER_END_MS, undefined, { ref: false });

  // Any program of this machine can connect, and only the one that has the token is listened to.
  server.on('connection', (socket) => {
    sockets.add(socket.unref().on('error', () => {}));
    if (!game) state = 'unknown';
    const closed = new Promise((resolve) => socket.once('close', resolve));
    const most = (): number => (socket === game?.socket ? MOST_REPLY : LONGEST_TOKEN);
    const endLine = onLines(socket, most, (line) => {
      if (socket === game?.socket) return conversation.hear(line);
      if (game || socket.destroyed || line !== token) return void socket.destroy();
      [game, state] = [{ socket, closed, endLine }, 'connected'];
      server.close();
      // After all that it printed while it started up.
      setImmediate(() => ((program.hasStarted = true), socket.write(unsent)));
      void closed.then(async () => {
        if (!(await Promise.race([program.ended, aWhile()])))
          conversation.end({ how: 'closed its connection', code: null });
      });
    });
  });
  void program.ended.then(async ({ how, code }) => {
    if (game) await Promise.race([game.closed, aWhile()]);
    // A crash may have cut the last line short, and half of 125 is still a number.
    if (code === 0) game?.endLine();
    conversation.end({ how, code }, game ? 'answered' : 'had connected and sent its {token}');
    server.close();
    for (const socket of sockets) socket.destroy();
  });

  return (input) => {
    if (game) game.socket.write(`${input}\n`);
    else unsent = `${input}\n`;
    return conversation.answer(launch.timeout, () => ADVICE[state]);
  };
}

export const socketProtocol = (launch: Launch): Ask => keptRunning(() => start(launch));
