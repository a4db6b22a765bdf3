// Shared memory in which a thread says what it is doing, for a watchdog that it may be too stuck to talk to.
import { quote } from '../../input/messages.ts';
import type { Monitor } from '../../trials/job.ts';

const [BEATS, SEED, BUSY, CLAIM, LIMIT, CUT, LENGTH, PLANNED, CACHED, KEPT, ASKED] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10];
const STACK_LENGTH = 11;
const SLOTS = 12;
const TEXT_BYTES = 1024;

export class Heartbeat {
  private readonly slots: Int32Array;
  private readonly text: Buffer;
  private readonly frames: Buffer;

  constructor(readonly memory = new SharedArrayBuffer(4 * SLOTS + 2 * TEXT_BYTES)) {
    this.slots = new Int32Array(memory, 0, SLOTS);
    this.text = Buffer.from(memory, 4 * SLOTS, TEXT_BYTES);
    this.frames = Buffer.from(memory, 4 * SLOTS + TEXT_BYTES);
  }

  /** Writing a genome out would cost more than a very quick trial does, so it can be left out. */
  monitor(describes: boolean, timeout: number | undefined, fail: () => void): Monitor {
    const { slots, text } = this;
    slots[LIMIT] = Math.ceil((timeout ?? 0) * 1000);
    slots[LENGTH] = 0;
    return {
      enter(seed, genome) {
        if (describes && genome !== undefined) slots[LENGTH] = text.write(quote(genome));
        slots[SEED] = seed;
        slots[BUSY] = 1;
        slots[BEATS]++;
      },
      fail,
      leave() {
        // A trial that ends while the watchdog looks where it is has been too slow all the same.
        if (slots[LIMIT] > 0) Atomics.wait(slots, CUT, 1);
        slots[BUSY] = 0;
      },
      plan: (trials) => void (slots[PLANNED] = trials < 2 ** 31 ? trials : 0),
    };
  }

  /** Changes with every trial; undefined between trials. */
  get beat(): number | undefined {
    return Atomics.load(this.slots, BUSY) ? Atomics.load(this.slots, BEATS) : undefined;
  }

  get seed(): number {
    return Atomics.load(this.slots, SEED) >>> 0;
  }

  /** How many trials the thread has ended. */
  get ended(): number {
    return Atomics.load(this.slots, BEATS) - Atomics.load(this.slots, BUSY);
  }

  /** The most trials of the run that it is playing, if that is known. */
  get planned(): number | undefined {
    return Atomics.load(this.slots, PLANNED) || undefined;
  }

  /** How many of its trials had all their answers from the cache. */
  get cached(): number {
    return Atomics.load(this.slots, CACHED);
  }

  set cached(trials: number) {
    Atomics.store(this.slots, CACHED, trials);
  }

  /** The cache holds an answer that it was given in the present call. */
  get hasKept(): boolean {
    return Atomics.load(this.slots, KEPT) === 1;
  }

  set hasKept(value: boolean) {
    Atomics.store(this.slots, KEPT, Number(value));
  }

  /** A trial of the present call has asked a simulator. */
  get hasAsked(): boolean {
    return Atomics.load(this.slots, ASKED) === 1;
  }

  set hasAsked(value: boolean) {
    Atomics.store(this.slots, ASKED, Number(value));
  }

  /** Milliseconds that a trial may take; 0 for no limit. */
  get limit(): number {
    return Atomics.load(this.slots, LIMIT);
  }

  /** The first trial of the share that the thread is working on. */
  get claim(): number {
    return Atomics.load(this.slots, CLAIM);
  }

  set claim(from: number) {
    Atomics.store(this.slots, CLAIM, from);
  }

  /** The watchdog ends the thread: its trial took too long, or a new one takes its place. */
  get isCut(): boolean {
    return Atomics.load(this.slots, CUT) === 1;
  }

  /** Where it was when it was cut off, as an error's stack has it. */
  get stack(): string {
    return this.frames.toString('utf8', 0, this.slots[STACK_LENGTH]);
  }

  set stack(stack: string) {
    this.slots[STACK_LENGTH] = this.frames.write(stack);
  }

  cut(): void {
    Atomics.store(this.slots, CUT, 1);
  }

  /** Lines that name the present trial, to follow a sentence. */
  describe(): string {
    if (this.beat === undefined) return '';
    const genome = this.text.toString('utf8', 0, this.slots[LENGTH]);
    return `${genome && `\nGenome: ${genome}`}\nTrial: seed ${this.seed}`;
  }
}
