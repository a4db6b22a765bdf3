// Shares a call's work out among other machines, as the worker pool does among threads.
import { readFileSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { parentPort } from 'node:worker_threads';
import type { Task } from '../../host/host.ts';
import { repositoryOf } from '../../records/inputs.ts';
import { partTask } from '../../trials/job.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { errorOf } from '../fault.ts';
import { fingerprintAt, inputsOf, isRecorded } from '../lead/provenance.ts';
import type { Sharing, WorkerPool } from '../lead/worker-pool.ts';
import type { ProgramCell } from '../program.ts';
import type { DiskUse } from '../stamps.ts';
import { isJob, type Piece } from '../thread/messages.ts';
import { addDiskUse, allReads, knownRead, noteRead, placeToRead, unwatched } from '../thread/reads.ts';
import { cellNow, folder, options, post, program } from '../thread/state.ts';
import type { Answer, RemoteTasks, Reply } from './protocol.ts';

/** `pieceOf` gives the size of the next piece to send. */
export type Dispatcher = (sharing: Pick<Sharing, 'work' | 'onPiece'>, pieceOf: () => number) => Promise<void>;

const MOST_DATA_BYTES = 100_000_000;
/** Tasks that are out at once: few until an answer has shown how long trials take. */
const OUT = { first: 32, later: 1024 };

let serials = 0;

function introductionOf(pool: WorkerPool, cell: ProgramCell): RemoteTasks['introduction'] {
  const { inputs, packages } = inputsOf(cell);
  const data = new Map<string, Uint8Array>();
  const reads = allReads().filter(isRecorded);
  for (const { path } of reads.filter(
    ({ aspect, declared }) => aspect === 'content' && (declared ?? 'data') === 'data',
  )) {
    const full = placeToRead(resolve(folder, path)) ?? resolve(folder, path);
    const stats = statSync(full, { throwIfNoEntry: false });
    if (stats?.isFile() && stats.size <= MOST_DATA_BYTES) data.set(path, readFileSync(full));
  }
  const remoteCall = {
    notebook: relative(repositoryOf(folder) ?? folder, options.path).replaceAll(sep, '/'),
    program,
    overrides: options.overrides,
    join: pool.joinFrom(0),
    inputs: Object.fromEntries(Object.entries(inputs).filter(([path]) => reads.some((read) => read.path === path))),
    packages,
  };
  return { remoteCall, data };
}

/** Takes another machine's reads for this one's. Gives the path of one that is not the same here. */
function adoptRemote({ reads, ...rest }: DiskUse): string | undefined {
  addDiskUse({ ...rest, reads: [] });
  return reads.find((theirs) => {
    const full = resolve(folder, theirs.path);
    noteRead(full, theirs.aspect, theirs.isLocal ? { isLocal: true, isOnlyCopied: theirs.isOnlyCopied } : {});
    const ours = knownRead(full, theirs.aspect);
    return ours && isRecorded(theirs) && unwatched(() => fingerprintAt(ours)) !== theirs.stamp;
  })?.path;
}

function pieceOf(pool: WorkerPool, task: Task, span: Pick<Piece, 'from' | 'to'>, answer: Answer): Piece {
  const { result, fault, log, disk } = answer;
  if (log) process.stdout.write(log);
  const differing = disk && adoptRemote(disk);
  if (differing)
    return { ...span, fault: { message: `A trial reads ${differing}, which differs in a worker's checkout.` } };
  if (fault) return { ...span, fault: { ...fault, cell: cellNow() } };
  return result ? { ...span, result: result as Outcomes } : pool.timedOut(task, span.from);
}

export function createDispatcher(pool: WorkerPool, cell: ProgramCell): Dispatcher {
  let isOpen = false;
  let room = OUT.first;

  return async ({ work: { items, size }, onPiece }, nextSize) => {
    const out = new Map<number, { task: Task; from: number; to: number }>();
    let sent = 0;
    let failed: Extract<Piece, { fault: object }> | undefined;

    function send(): void {
      const tasks: RemoteTasks['tasks'] = [];
      while (sent < size && out.size < room && !failed) {
        const [from, to] = [sent, (sent = Math.min(size, sent + nextSize()))];
        const task = isJob(items) ? partTask(items, from, to) : items[from];
        out.set(++serials, { task, from, to });
        tasks.push([serials, task]);
      }
      if (tasks.length === 0) return;
      post({
        type: 'remoteTasks',
        introduction: isOpen ? undefined : unwatched(() => introductionOf(pool, cell)),
        tasks,
      });
      isOpen = true;
    }

    // As among threads, the error is that of the earliest piece.
    await new Promise<void>((done) => {
      parentPort!.on('message', function receive({ serial, answer }: Reply) {
        if (!out.has(serial)) return;
        const { task, ...span } = out.get(serial)!;
        const piece = pieceOf(pool, task, span, answer);
        out.delete(serial);
        room = OUT.later;
        if (!piece.fault) onPiece({ ...piece, ms: answer.ms }, undefined);
        else if (piece.from < (failed?.from ?? Infinity)) failed = piece;
        send();
        if ([...out.values()].some(({ from }) => from < (failed?.from ?? Infinity))) return;
        parentPort!.off('message', receive);
        done();
      });
      send();
    });
    if (failed) throw errorOf(failed.fault);
  };
}
