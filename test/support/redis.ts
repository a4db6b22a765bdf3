import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { newFolder, until } from './project.ts';

export async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** A Redis of our own on loopback, which keeps nothing over a restart. */
export async function startRedis(program, flagsFor = (port) => ['--port', port]) {
  const port = String(await freePort());
  let server;
  const kill = () => server.kill('SIGKILL');
  async function start() {
    let log = '';
    server = spawn(program, ['--bind', '127.0.0.1', '--save', '', ...flagsFor(port)], { cwd: newFolder() });
    server.stdout.on('data', (text) => (log += text));
    process.once('exit', kill);
    await until(() => log.includes('Ready to accept'));
  }
  const stop = () => (process.off('exit', kill), kill(), once(server, 'exit'));
  await start();
  return { port, url: `redis://127.0.0.1:${port}`, start, stop };
}
