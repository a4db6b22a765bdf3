// How much memory a notebook may have, and what to say when that runs out.
import { totalmem } from 'node:os';

/** Electron, which is the Node of VS Code on a desktop, gives objects no more than this, whatever is asked for. */
const ELECTRON_HEAP_MB = 4096;

const mostHeapMb = (): number => (process.versions.electron ? ELECTRON_HEAP_MB : Infinity);

/** Less would not hold the kernel itself. */
export const LEAST_MEMORY_MB = 256;

/** In a container, `totalmem` is the host's. Where nothing limits the process, Node gives 0, undefined or 2^64. */
const availableMb = (): number => Math.min(totalmem(), process.constrainedMemory() || Infinity) / 2 ** 20;

export const usualMemoryMb = (): number =>
  Math.max(LEAST_MEMORY_MB, Math.min(8192, mostHeapMb(), Math.round(availableMb() / 2)));

/** `isHeap` says that objects filled it. The limit that was set also counts typed arrays and the rest of the process. */
export function outOfMemory(memoryMb: number, isHeap: boolean): string {
  const isCapped = isHeap && memoryMb >= mostHeapMb();
  const limit = isCapped
    ? `VS Code allows ${ELECTRON_HEAP_MB} MB at most; ga-run run in a terminal can have more`
    : `the limit is ${memoryMb} MB`;
  return `The notebook ran out of memory (${limit})`;
}
