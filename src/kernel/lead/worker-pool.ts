// The lead's workers: starting them, bringing them to the present call, and sharing work out among them.
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { Call, Task } from '../../host/host.ts';
import { partTask, type TrialsTask } from '../../trials/job.ts';
import type { Outcomes } from '../../trials/outcomes.ts';
import { tooSlow } from '../../trials/play.ts';
import { errorOf, rawFault, type RawFault } from '../fault.ts';
import { Heartbeat } from '../process/heartbeat.ts';
import type { Identity } from '../thread/common-host.ts';
import {
  isJob,
  type Join,
  type Piece,
  type Settled,
  type ToLead,
  type ToWorker,
  type Work,
} from '../thread/messages.ts';
import { addDiskUse } from '../thread/reads.ts';
import { heart, post } from '../thread/state.ts';
import { takePiece } from '../thread/work.ts';

export interface PoolWorker {
  port: MessagePort;
  heart: Heartbeat;
  /** How many results it has been sent. */
  told: number;
  /** The call that it was asked to join, and whether it is there. */
  joining?: string;
  isReady: boolean;
}

export interface Sharing {
  work: Omit<Work, 'serial' | 'cursor'>;
  /** How many workers may take part. It is asked again as the work goes on. */
  workers(): number;
  /** A worker that must not. */
  except?: PoolWorker;
  /** Set if the lead takes part: the size of its next piece. */
  leadPiece?(): number;
  /** `by` is undefined for the lead, and for another machine. */
  onPiece(piece: Piece & { fault?: undefined }, by: PoolWorker | undefined): void;
}

const MOST_REPLACEMENTS = 100;

export class WorkerPool {
  private readonly members: PoolWorker[] = [];
  private readonly settled: [string, Settled][] = [];
  private readonly renewedAt = new Set<string>();
  private serial = 0;
  private replacements = 0;
  private present!: { call: Call<unknown>; identity: Identity };
  private broken?: RawFault;
  private accept?: (serial: number, piece: Piece, by: PoolWorker) => void;
  private lose?: (worker: PoolWorker) => void;
  private wake?: () => void;

  begin(call: Call<unknown>, identity: Identity): void {
    this.present = { call, identity };
    this.replacements = 0;
    for (const worker of this.members) worker.isReady = false;
    for (const one of this.hearts) one.hasKept = one.hasAsked = false;
  }

  /** The lead's and the workers'. */
  get hearts(): Heartbeat[] {
    return [heart, ...this.members.map((worker) => worker.heart)];
  }

  /** Workers are sent it when they are next needed, and so never run the end of a notebook. */
  settle(id: string, settled: Settled): void {
    this.settled.push([id, settled]);
  }

  joinFrom(told: number): Join {
    const { id, options } = this.present.identity;
    return { type: 'join', id, options, settled: this.settled.slice(told) };
  }

  /** The piece for a trial that was cut off. Only a lone trial has a timeout. `stack` is where it was then. */
  timedOut(task: Task, from: number, stack = ''): Piece {
    const [span, lost] = [{ from, to: from + 1 }, tooSlow((task as TrialsTask).job.timeout!)];
    try {
      if (++this.replacements > MOST_REPLACEMENTS)
        throw new Error(`More than ${MOST_REPLACEMENTS} trials ${lost.slice(3)}. Raise it, or mend the game.`);
      return { ...span, result: this.present.call.serve({ ...(task as TrialsTask), lost }) as Outcomes };
    } catch (error) {
      const fault = rawFault(error);
      return { ...span, fault: { ...fault, stack: `${stack}\n${fault.stack}` } };
    }
  }

  /** Has that many workers come to the present call. It does not wait for them. */
  callIn(count: number): PoolWorker[] {
    while (this.members.length < count) this.startWorker();
    const { id } = this.present.identity;
    const members = this.members.slice(0, count);
    for (const worker of members.filter(({ joining }) => joining !== id)) {
      worker.port.postMessage(this.joinFrom(worker.told));
      Object.assign(worker, { joining: id, told: this.settled.length });
    }
    return members;
  }

  /**
   * Sees to it that the first worker has played no trial, and so holds nothing that an earlier call's trials left behind.
   * That takes a new thread, so a loop's calls, which have one `site`, do it once.
   */
  renewFirst(site: string): void {
    if (this.renewedAt.has(site) || !this.members[0]?.heart.ended) return;
    this.renewedAt.add(site);
    this.members.shift()!.heart.cut();
    this.startWorker();
    this.members.unshift(this.members.pop()!);
  }

  isFirst(worker: PoolWorker | undefined): boolean {
    return worker !== undefined && worker === this.members[0];
  }

  private startWorker(): void {
    const { port1: port, port2 } = new MessageChannel();
    const worker: PoolWorker = { port, heart: new Heartbeat(), told: 0, isReady: false };
    this.members.push(worker);
    post({ type: 'spawn', port: port2, memory: worker.heart.memory }, [port2]);
    port.on('message', (message: ToLead) => this.receive(worker, message));
    // Any other end than a timeout or a renewal ends the whole process.
    port.on('close', () => {
      if (!worker.heart.isCut || !this.members.includes(worker)) return;
      this.members.splice(this.members.indexOf(worker), 1);
      this.lose?.(worker);
      this.wake?.();
    });
    port.unref();
  }

  private receive(worker: PoolWorker, message: ToLead): void {
    if (message.type === 'ready') worker.isReady = message.id === this.present.identity.id;
    else if (message.type === 'broken') this.broken ??= message.fault;
    else {
      addDiskUse(message.disk);
      for (const piece of message.pieces) this.accept?.(message.serial, piece, worker);
    }
    this.wake?.();
  }

  private async nextMessage(): Promise<void> {
    const alive = setInterval(() => {}, 1 << 30);
    await new Promise<void>((resolve) => (this.wake = resolve));
    clearInterval(alive);
  }

  /** Fails with the fault of the earliest piece, so that the error does not depend on the number of threads. */
  async share(sharing: Sharing): Promise<void> {
    const { call } = this.present;
    const work: Work = { ...sharing.work, serial: ++this.serial, cursor: new Int32Array(new SharedArrayBuffer(4)) };
    const invited = new Set<PoolWorker>();
    const answered = new Set<number>();
    let done = 0;
    let due = work.size;
    let failed: (Piece & { fault: RawFault }) | undefined;

    const take = (piece: Piece, by?: PoolWorker): void => {
      done += piece.to - piece.from;
      answered.add(piece.from);
      if (!piece.fault) return sharing.onPiece(piece, by);
      if (!failed) due = Math.min(due, Atomics.exchange(work.cursor, 0, work.size));
      if (!failed || piece.from < failed.from) failed = piece;
    };
    this.accept = (serial, piece, by) => void (serial === work.serial && take(piece, by));
    this.lose = (worker) => {
      const from = worker.heart.claim;
      if (!invited.has(worker) || answered.has(from)) return;
      const task = isJob(work.items) ? partTask(work.items, from, from + 1) : work.items[from];
      take(this.timedOut(task, from, worker.heart.stack), worker);
    };

    for (;;) {
      const members = this.callIn(sharing.workers());
      for (const worker of members) {
        for (let got; (got = receiveMessageOnPort(worker.port));) this.receive(worker, got.message as ToLead);
        if (!worker.isReady || invited.has(worker) || worker === sharing.except) continue;
        invited.add(worker);
        worker.port.postMessage({ type: 'work', work } satisfies ToWorker);
      }
      if (this.broken) throw errorOf(this.broken);
      if (done >= due) break;
      const own = sharing.leadPiece && takePiece(call, work, sharing.leadPiece());
      if (own) take(own instanceof Promise ? await own : own);
      else await this.nextMessage();
    }
    if (failed) throw errorOf(failed.fault);
  }
}
