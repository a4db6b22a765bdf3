// What the protocols with one long-lived process share: one answer for each input, and a new process after a failure.
import type { Ask } from '../../host/host.ts';
import { MOST_REPLY, SimulatorFailure, TOO_LONG, type Program } from './program.ts';

export class Conversation {
  private waiting?: { resolve(reply: string): void; reject(failure: SimulatorFailure): void };
  private failure?: SimulatorFailure;

  constructor(private readonly program: Program) {}

  fail(why: string, exit?: SimulatorFailure['exit']): void {
    this.failure ??= new SimulatorFailure(why, this.program.output, { exit });
    this.waiting?.reject(this.failure);
  }

  /** Takes what the program's `ended` gives. */
  end({ how, code }: Awaited<Program['ended']>, awaited = 'answered'): void {
    this.fail(how.startsWith('could not') ? how : `${how} before it ${awaited}`, { code });
  }

  hear(reply: string): void {
    if (/^\s*error:/.test(reply)) return this.program.report(reply.replace('error:', '').trim().slice(0, 2000));
    if (reply.length > MOST_REPLY) this.fail(TOO_LONG);
    else if (this.waiting) this.waiting.resolve(reply);
    else this.fail('answered more than once for one input');
    this.waiting = undefined;
  }

  /** Waits for the answer to an input that is being sent. `advice` is for one that is late. */
  answer(seconds: number, advice: () => string): Promise<string> {
    const reply = new Promise<string>((resolve, reject) =>
      this.failure ? reject(this.failure) : (this.waiting = { resolve, reject }),
    );
    const checked = reply.then((text) =>
      this.failure && !this.failure.exit ? Promise.reject(this.failure) : this.program.requireJson(text),
    );
    return this.program.within(seconds, checked, advice);
  }
}

/** `start` starts a process, and gives a function that asks it. After a failure, the next input goes to a new one. */
export function keptRunning(start: () => Ask | Promise<Ask>): Ask {
  let ask: Ask | undefined;
  return async (input) => {
    try {
      return await (ask ??= await start())(input);
    } catch (error) {
      ask = undefined;
      throw error;
    }
  };
}
