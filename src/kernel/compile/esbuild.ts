// One pinned compiler, as WebAssembly on this thread: the native build folds `**` by the machine's own maths, and an
// editor may have no `node` to start another process with.
import { readFileSync } from 'node:fs';
import * as esbuild from 'esbuild-wasm/esm/browser.js';
import type { Fault, Place } from '../fault.ts';

export type Compiler = typeof import('esbuild-wasm');

export class CompileError extends Error {
  constructor(readonly fault: Fault) {
    super(fault.message);
  }
}

export const faultAt = (message: string, place: Place): CompileError =>
  new CompileError({ message, cell: place.cell, places: [place] });

export async function startCompiler(): Promise<Compiler> {
  Object.assign(globalThis, { self: globalThis });
  const wasmModule = await WebAssembly.compile(readFileSync(new URL('esbuild.wasm', import.meta.url)));
  await esbuild.initialize({ wasmModule, worker: false });
  return esbuild;
}
