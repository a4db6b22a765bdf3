// Message ports whose messages are received in the order in which they were sent, across all threads. Plain ports are
// read in no fixed order, so the lead's "done" could overtake a worker's last lines.
import { MessageChannel, receiveMessageOnPort, type MessagePort, type TransferListItem } from 'node:worker_threads';

/** A thread's end. */
export interface OrderedPort {
  port: MessagePort;
  counter: BigInt64Array;
}

type Numbered<M> = [number: bigint, message: M];

export const postInOrder = (line: OrderedPort, message: unknown, transfer?: TransferListItem[]): void =>
  line.port.postMessage([Atomics.add(line.counter, 0, 1n), message], transfer);

export class OrderedPorts<M> {
  private readonly counter = new BigInt64Array(new SharedArrayBuffer(8));
  private readonly listeners = new Map<MessagePort, (message: M) => void>();
  private readonly waiting: [...Numbered<M>, listener: (message: M) => void][] = [];

  open(listener: (message: M) => void): OrderedPort {
    const { port1, port2 } = new MessageChannel();
    this.listeners.set(port1, listener);
    port1.on('close', () => this.listeners.delete(port1));
    port1.on('message', (numbered: Numbered<M>) => {
      this.waiting.push([...numbered, listener]);
      this.flush();
    });
    return { port: port2, counter: this.counter };
  }

  /** Hands on all that has been said so far. */
  flush(): void {
    // Only a round that finds nothing shows that no earlier message is still in a port.
    for (let known = -1; known < this.waiting.length;) {
      known = this.waiting.length;
      for (const [port, listener] of this.listeners) {
        for (let got; (got = receiveMessageOnPort(port));)
          this.waiting.push([...(got.message as Numbered<M>), listener]);
      }
    }
    for (const [, message, listener] of this.waiting.splice(0).sort(([a], [b]) => Number(a - b))) listener(message);
  }
}
