// Shares a call's work out among other machines, as the crew does among threads.
import { readFileSync, statSync } from 'node:fs';
import { relative, resolve, sep } from 'node:path';
import { parentPort } from 'node:worker_threads';
import { repositoryOf } from '../../records/inputs.ts';
import type { Outcomes } from '../../search/outcomes.ts';
import type { Task } from '../../study/host.ts';
import { partTask } from '../../study/job.ts';
import type { Answer, Errands, Reply } from '../errand.ts';
import { errorOf, type ProgramCell } from '../protocol.ts';
import type { Crew, Sharing } from './crew.ts';
import { hashOnce, inputsOf } from './provenance.ts';
import { programFiles, reads, unnoticed } from './reads.ts';
import { cellNow, folder, options, post, program } from './thread.ts';
import { isJob, type Piece } from './work.ts';

/** `pieceOf` gives the size of the next piece to send. */
export type Courier = (sharing: Pick<Sharing, 'work' | 'onPiece'>, pieceOf: () => number) => Promise<void>;

const MOST_DATA_BYTES = 100_000_000;
/** Errands that are out at once: few until an answer has shown how long trials take. */
const OUT = { first: 32, later: 1024 };

let serials = 0;

function openingOf(crew: Crew, cell: ProgramCell): Errands['opening'] {
  const { inputs, packages } = inputsOf(cell);
  const data = new Map<string, Uint8Array>();
  for (const path of [...reads].filter((one) => !programFiles.has(one))) {
    const stats = statSync(resolve(folder, path), { throwIfNoEntry: false });
    if (stats?.isFile() && stats.size <= MOST_DATA_BYTES) data.set(path, readFileSync(resolve(folder, path)));
  }
  const briefing = {
    notebook: relative(repositoryOf(folder) ?? folder, options.path).replaceAll(sep, '/'),
    program,
    overrides: options.overrides,
    join: crew.joinFrom(0),
    inputs: Object.fromEntries(Object.entries(inputs).filter(([path]) => reads.has(path))),
    packages,
  };
  return { briefing, data };
}

function pieceOf(crew: Crew, task: Task, span: Pick<Piece, 'from' | 'to'>, answer: Answer): Piece {
  const { result, fault, log, reads: read = {} } = answer;
  if (log) process.stdout.write(log);
  for (const [path, hash] of Object.entries(read)) {
    if (unnoticed(() => hashOnce(resolve(folder, path))) !== hash)
      return { ...span, fault: { message: `A trial reads ${path}, which differs in a worker's checkout.` } };
    reads.add(path);
  }
  if (fault) return { ...span, fault: { ...fault, cell: cellNow() } };
  return result ? { ...span, result: result as Outcomes } : crew.timedOut(task, span.from);
}

export function createCourier(crew: Crew, cell: ProgramCell): Courier {
  let isOpen = false;
  let room = OUT.first;

  return async ({ work: { items, size }, onPiece }, nextSize) => {
    const out = new Map<number, { task: Task; from: number; to: number }>();
    let sent = 0;
    let failed: Extract<Piece, { fault: object }> | undefined;

    function send(): void {
      const tasks: Errands['tasks'] = [];
      while (sent < size && out.size < room && !failed) {
        const [from, to] = [sent, (sent = Math.min(size, sent + nextSize()))];
        const task = isJob(items) ? partTask(items, from, to) : items[from];
        out.set(++serials, { task, from, to });
        tasks.push([serials, task]);
      }
      if (tasks.length === 0) return;
      post({ type: 'errands', opening: isOpen ? undefined : unnoticed(() => openingOf(crew, cell)), tasks });
      isOpen = true;
    }

    // As among threads, the error is that of the earliest piece.
    await new Promise<void>((done) => {
      parentPort!.on('message', function receive({ serial, answer }: Reply) {
        if (!out.has(serial)) return;
        const { task, ...span } = out.get(serial)!;
        const piece = pieceOf(crew, task, span, answer);
        out.delete(serial);
        room = OUT.later;
        if (!piece.fault) onPiece(piece, undefined, answer.ms);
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
