// A simulator that does what each input asks. With two paths it speaks 'files', with a port and a token 'socket', and
// else 'lines'.
import { spawn } from 'node:child_process';
import { appendFileSync, existsSync, readFileSync, writeFileSync, writeSync } from 'node:fs';
import { connect } from 'node:net';
import { createInterface } from 'node:readline';
import { setTimeout as sleep } from 'node:timers/promises';

const args = process.argv.slice(2);
const socket = /^\d+$/.test(args[0]) ? connect(Number(args[0]), '127.0.0.1').setNoDelay() : undefined;
const [input, output] = socket ? [] : args;
const print = (text) => new Promise((resolve) => (socket ?? process.stdout).write(text, resolve));

async function play(line) {
  const {
    pids,
    helper,
    diesUnless,
    log,
    pieces = [],
    size,
    signal,
    exit,
    hangs,
    isSilent,
    variables,
  } = JSON.parse(line);
  const started = helper ? [spawn('sleep', ['100'], { stdio: 'inherit' }).pid] : [];
  if (pids) appendFileSync(pids, `${[process.pid, ...started].join('\n')}\n`);
  if (diesUnless && !existsSync(diesUnless)) {
    writeFileSync(diesUnless, '');
    process.exit(1);
  }
  if (log) writeSync(2, log);
  for (const piece of pieces) {
    const bytes = Buffer.from(piece);
    await (output ? appendFileSync(output, bytes) : print(bytes));
    await sleep(5);
  }
  if (signal) process.kill(process.pid, signal);
  if (exit !== undefined) process.exit(exit);
  if (hangs) await sleep(100_000);
  if (pieces.length > 0 || isSilent) return;
  const values = variables?.map((name) => process.env[name]);
  const reply = JSON.stringify({ pid: process.pid, line, input, values, filler: 'x'.repeat(size ?? 0) });
  await (output ? writeFileSync(output, reply) : print(`${socket ? '' : 'ga-run:'}${reply}\n`));
}

socket?.write(`${args[1]}\n`);
if (output) await play(readFileSync(input, 'utf8'));
else for await (const line of createInterface({ input: socket ?? process.stdin })) await play(line);
process.exit(0);
