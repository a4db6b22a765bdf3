// One compiler for all the commands that a test process starts, as an editor has one for all its runs. Starting it is
// two fifths of a short run. `test:all` leaves each command to start its own.
import { fork } from 'node:child_process';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { deserialize, serialize } from 'node:v8';

let compiler;

function answerTo(request) {
  if (!compiler?.connected) {
    const script = join(import.meta.dirname, '../../dist/compiler.js');
    compiler = fork(script, { execArgv: [], serialization: 'advanced', stdio: ['ignore', 'ignore', 'inherit', 'ipc'] });
    for (const handle of [compiler, compiler.channel]) handle.unref();
  }
  return new Promise((resolve) => {
    const settle = (answer) => (compiler.off('message', settle).off('disconnect', settle), resolve(answer));
    compiler.on('message', settle).on('disconnect', settle).send(request);
  });
}

/** Listens at the path. Gives what a Node must be started with to ask there. */
export function shareCompiler(path) {
  let turn = Promise.resolve();
  const server = createServer({ allowHalfOpen: true }, (socket) => {
    const chunks = [];
    const reply = async () => socket.end(serialize(await answerTo(deserialize(Buffer.concat(chunks)))));
    socket.on('data', (chunk) => chunks.push(chunk)).on('error', () => {});
    // A command may be killed in the middle of its request.
    socket.on('end', () => (turn = turn.then(reply).catch(() => socket.destroy())));
  });
  server.listen(path).unref();
  return { flags: ['--require', join(import.meta.dirname, 'use-shared-compiler.cjs')], env: { SHARED_COMPILER: path } };
}
