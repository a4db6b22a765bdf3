// `ga-run worker`: serves other machines' tasks until it is interrupted.
import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { startWorker } from '../cluster/worker.ts';
import { usualMemoryMb } from '../kernel/process/memory.ts';
import { EXIT, interruption, type Flags } from './run.ts';
import { say } from './terminal.ts';

export async function worker({
  redis,
  workers = availableParallelism(),
  memory = usualMemoryMb(),
}: Flags): Promise<number> {
  const stop = await startWorker({ url: redis!, home: process.cwd(), slots: workers, memoryMb: memory, notify: say });
  await once(interruption(), 'abort');
  await stop();
  return EXIT.stopped;
}
