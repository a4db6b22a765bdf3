// The lead's workers: starting them, bringing them to the present call, and sharing work out among them.
import { MessageChannel, receiveMessageOnPort, type MessagePort } from 'node:worker_threads';
import type { Outcomes } from '../../trials/outcomes.ts';
import type { Call, Task } from '../../host/host.ts';
import { partTask, type TrialsTask } from '../../trials/job.ts';
import { tooSlow } from '../../trials/play.ts';
import { Heartbeat } from '../process/heartbeat.ts';
import { errorOf, rawFault, type RawFault } from '../process/messages.ts';
import type { Identity, Settled } from '../thread/common-host.ts';
import { addDiskUse } from '../thread/reads.ts';
import { post } from '../thread/thread.ts';
import { isJob, takePiece, type Join, type Piece, type ToLead, type ToWorker, type Work } from '../thread/work.ts';

export interface Hand {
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
  except?: Hand;
  /** Set if the lead takes part: the size of its next piece. */
  leadPiece?(): number;
  /** `by` is undefined for the lead, whose pieces come with their time. */
  onPiece(piece: Piece & { fault?: undefined }, by: Hand | undefined, ms?: number): void;
}

const MOST_REPLACEMENTS = 100;

export class Crew {
  private readonly hands: Hand[] = [];
  private readonly settled: [string, Settled][] = [];
  private serial = 0;
  private replacements = 0;
  private present!: { call: Call<unknown>; identity: Identity };
  private broken?: RawFault;
  private accept?: (serial: number, piece: Piece, by: Hand) => void;
  private lose?: (hand: Hand) => void;
  private wake?: () => void;

  begin(call: Call<unknown>, identity: Identity): void {
    this.present = { call, identity };
    this.replacements = 0;
    for (const hand of this.hands) hand.isReady = false;
  }

  /** Workers are sent it when they are next needed, and so never run the end of a notebook. */
  settle(id: string, settled: Settled): void {
    this.settled.push([id, settled]);
  }

  joinFrom(told: number): Join {
    const { id, options } = this.present.identity;
    return { type: 'join', id, options, settled: this.settled.slice(told) };
  }

  /** The piece for a trial that was cut off. Only a lone trial has a timeout. */
  timedOut(task: Task, from: number): Piece {
    const [span, lost] = [{ from, to: from + 1 }, tooSlow((task as TrialsTask).job.timeout!)];
    try {
      if (++this.replacements > MOST_REPLACEMENTS)
        throw new Error(`More than ${MOST_REPLACEMENTS} trials ${lost.slice(3)}. Raise it, or mend the game.`);
      return { ...span, result: this.present.call.serve({ ...(task as TrialsTask), lost }) as Outcomes };
    } catch (error) {
      return { ...span, fault: rawFault(error) };
    }
  }

  /** Has that many workers come to the present call. It does not wait for them. */
  summon(count: number): Hand[] {
    while (this.hands.length < count) this.hire();
    const { id } = this.present.identity;
    const hands = this.hands.slice(0, count);
    for (const hand of hands.filter(({ joining }) => joining !== id)) {
      hand.port.postMessage(this.joinFrom(hand.told));
      Object.assign(hand, { joining: id, told: this.settled.length });
    }
    return hands;
  }

  private hire(): void {
    const { port1: port, port2 } = new MessageChannel();
    const hand: Hand = { port, heart: new Heartbeat(), told: 0, isReady: false };
    this.hands.push(hand);
    post({ type: 'spawn', port: port2, memory: hand.heart.memory }, [port2]);
    port.on('message', (message: ToLead) => this.receive(hand, message));
    // Any other end than a timeout ends the whole process.
    port.on('close', () => {
      if (!hand.heart.isCut) return;
      this.hands.splice(this.hands.indexOf(hand), 1);
      this.lose?.(hand);
      this.wake?.();
    });
    port.unref();
  }

  private receive(hand: Hand, message: ToLead): void {
    if (message.type === 'ready') hand.isReady = message.id === this.present.identity.id;
    else if (message.type === 'broken') this.broken ??= message.fault;
    else {
      addDiskUse(message.disk);
      for (const piece of message.pieces) this.accept?.(message.serial, piece, hand);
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
    const invited = new Set<Hand>();
    const answered = new Set<number>();
    let done = 0;
    let due = work.size;
    let failed: (Piece & { fault: RawFault }) | undefined;

    const take = (piece: Piece, by?: Hand, ms?: number): void => {
      done += piece.to - piece.from;
      answered.add(piece.from);
      if (!piece.fault) return sharing.onPiece(piece, by, ms);
      if (!failed) due = Math.min(due, Atomics.exchange(work.cursor, 0, work.size));
      if (!failed || piece.from < failed.from) failed = piece;
    };
    this.accept = (serial, piece, by) => void (serial === work.serial && take(piece, by));
    this.lose = (hand) => {
      const from = hand.heart.claim;
      if (!invited.has(hand) || answered.has(from)) return;
      take(this.timedOut(isJob(work.items) ? partTask(work.items, from, from + 1) : work.items[from], from), hand);
    };

    for (;;) {
      const hands = this.summon(sharing.workers());
      for (const hand of hands) {
        for (let got; (got = receiveMessageOnPort(hand.port));) this.receive(hand, got.message as ToLead);
        if (!hand.isReady || invited.has(hand) || hand === sharing.except) continue;
        invited.add(hand);
        hand.port.postMessage({ type: 'work', work } satisfies ToWorker);
      }
      if (this.broken) throw errorOf(this.broken);
      if (done >= due) break;
      const start = performance.now();
      const own = sharing.leadPiece && takePiece(call, work, sharing.leadPiece());
      if (own) take(own instanceof Promise ? await own : own, undefined, performance.now() - start);
      else await this.nextMessage();
    }
    if (failed) throw errorOf(failed.fault);
  }
}
