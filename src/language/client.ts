// The extension's side of the language service, which runs on a thread of its own.
import { Worker } from 'node:worker_threads';
import type { Snapshot } from './places.ts';
import type { Answer, Arguments, Question, Reply, Request } from './protocol.ts';

/** Asks the language service, whose thread starts at the first question, and again if it has died. */
export class LanguageClient {
  private thread?: Worker;
  private asked = 0;
  private readonly waiting = new Map<number, (reply: Reply) => void>();

  private start(): Worker {
    const thread = new Worker(new URL('language.js', import.meta.url), { execArgv: [] });
    thread.on('message', (reply: Reply) => this.waiting.get(reply.id)?.(reply));
    thread.on('error', ({ message }) => {
      this.thread = undefined;
      for (const [id, settle] of this.waiting) settle({ id, error: message });
    });
    return thread;
  }

  async ask<Q extends Question>(notebook: Snapshot, question: Q, ...args: Arguments<Q>): Promise<Answer<Q>> {
    const id = ++this.asked;
    (this.thread ??= this.start()).postMessage({ id, question, notebook, args } satisfies Request);
    const { answer, error } = await new Promise<Reply>((settle) => this.waiting.set(id, settle));
    this.waiting.delete(id);
    if (error !== undefined) throw new Error(error);
    return answer as Answer<Q>;
  }

  close(path: string): void {
    this.thread?.postMessage({ close: path } satisfies Request);
  }

  dispose(): void {
    void this.thread?.terminate();
  }
}
