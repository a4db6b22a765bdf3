// Each cell on its own: its code without comments and types, what it imports, and which names it declares and uses.
import { getLineInfo, parse, type Position, type Program as Tree } from 'acorn';
import { full } from 'acorn-walk';
import type { Message, TransformFailure, TransformResult } from 'esbuild-wasm';
import { analyze, type Scope, type ScopeManager } from 'eslint-scope';
import { digestOf } from '../../calls/digest.ts';
import { messageOf } from '../../input/messages.ts';
import { cellName, type Cell } from '../../notebook/cell.ts';
import { shortHash } from '../../records/fingerprint.ts';
import type { CodeCell } from '../../records/staleness.ts';
import { originIn, type Point } from '../fault.ts';
import { createKeyMaker } from '../keys/keys.ts';
import type { ParsedCell } from '../keys/statements.ts';
import type { ProgramCell } from '../program.ts';
import { callsIn } from './written-calls.ts';
import { CompileError, faultAt, TARGET, type Compiler } from './esbuild.ts';

export interface Outline extends Omit<ProgramCell, 'files' | 'packages' | 'links'> {
  imports: string[];
  /** It uses `require`, or imports a path that it computes. */
  loadsOthers: boolean;
  declared: string[];
  /** Names from outside the cell. */
  used: { name: string; line: number; column: number }[];
  error?: CompileError;
}

export const codeCellOf = ({ cell, title, code, keys, own, callees, calls, error }: Outline): CodeCell => ({
  cell,
  title,
  code,
  keys,
  own,
  callees,
  calls,
  ...(error && { isBroken: true }),
});

function scopesOf(tree: Tree): ScopeManager {
  const options = { ecmaVersion: 2022, sourceType: 'module', fallback: 'iteration' } as const;
  return analyze(tree as Parameters<typeof analyze>[0], options);
}

export const moduleScopeOf = (tree: Tree): Scope => scopesOf(tree).globalScope!.childScopes[0];

/** Of a cell's `code`, which is without its comments and types. */
type Contents = Pick<Outline, 'imports' | 'loadsOthers' | 'declared' | 'used' | 'callees' | 'calls'> &
  Omit<ParsedCell, 'cell'> & { placeOf(offset: number): Point };

function read({ code, map }: TransformResult): Contents {
  const tree = parse(code, { ecmaVersion: 'latest', sourceType: 'module', ranges: true, locations: true });
  const imports: string[] = [];
  const callees = new Set<string>();
  let computes = false;
  full(tree, (node) => {
    computes ||= node.type === 'ImportExpression' && node.source.type !== 'Literal';
    if ('source' in node && node.source?.type === 'Literal') imports.push(String(node.source.value));
    if (node.type !== 'CallExpression') return;
    const callee = node.callee.type === 'MemberExpression' ? node.callee.property : node.callee;
    if (callee.type === 'Identifier') callees.add(callee.name);
  });
  const [scopes, originOf] = [scopesOf(tree), originIn(map)];
  const [scope] = scopes.globalScope!.childScopes;
  function pointOf(start: Position): Point {
    const { line = 0, column = 0 } = originOf({ line: start.line - 1, column: start.column }) ?? {};
    return { line, column };
  }
  const used = scope.through.map(({ identifier: { name, loc } }) => ({ name, ...pointOf(loc!.start) }));
  const declared = scope.variables.map(({ name }) => name);
  const loadsOthers = computes || callees.has('require');
  const placeOf = (offset: number): Point => pointOf(getLineInfo(code, offset));
  return {
    code,
    tree,
    scopes,
    placeOf,
    imports,
    loadsOthers,
    declared,
    used,
    callees: [...callees],
    calls: callsIn(code, tree, scopes),
  };
}

/**
 * No one setting parses both kinds of decorator, and which kind a project has is for the bundle to judge. So a cell is
 * read by the first of these that takes it. Records hold hashes of the result, which fixes their order.
 */
const DIALECTS = [
  { options: { target: TARGET.target }, experimentalDecorators: false },
  { options: TARGET, experimentalDecorators: true },
];

async function stripped(compiler: Compiler, text: string, cell: number): Promise<TransformResult | CompileError> {
  let first: Message | undefined;
  for (const { options, experimentalDecorators } of DIALECTS) {
    try {
      // An import may be used only in a later cell.
      const tsconfigRaw = { compilerOptions: { verbatimModuleSyntax: true, experimentalDecorators } };
      const how = { loader: 'ts', minifyWhitespace: true, legalComments: 'none', sourcemap: true } as const;
      return await compiler.transform(text, { ...how, ...options, tsconfigRaw });
    } catch (error) {
      first = (error as Partial<TransformFailure>).errors?.[0];
      if (!first) return faultAt(messageOf(error), { cell, line: 0, column: 0 });
    }
  }
  return faultAt(first!.text, { cell, line: (first!.location?.line ?? 1) - 1, column: first!.location?.column ?? 0 });
}

async function contentsOf(compiler: Compiler, text: string, cell: number): Promise<Contents | CompileError> {
  const result = await stripped(compiler, text, cell);
  if (result instanceof CompileError) return result;
  try {
    return read(result);
  } catch (error) {
    // esbuild lets some things through, such as a wrong regular expression, or code that is too deep for the stack.
    const { loc } = error as { loc?: Position };
    const { line = 0, column = 0 } = (loc && originIn(result.map)({ line: loc.line - 1, column: loc.column })) ?? {};
    return faultAt(messageOf(error).replace(/ \(\d+:\d+\)$/, ''), { cell, line, column });
  }
}

/** Nothing is guessed of a cell that does not compile. */
const UNREAD = { callees: [], calls: [], keys: [], sites: [], imports: [], loadsOthers: false, declared: [], used: [] };

/** One for each cell that holds code. A cell that does not compile has an `error`. */
export async function outlineOf(compiler: Compiler, cells: readonly Cell[]): Promise<Outline[]> {
  const outlines: Outline[] = [];
  const keysOf = createKeyMaker();
  for (const [cell, { kind, title, text }] of cells.entries()) {
    if (kind !== 'code') continue;
    const hash = (code: string): string => digestOf([outlines.at(-1)?.code ?? '', code]).slice(0, 16);
    const result = await contentsOf(compiler, text, cell);
    if (result instanceof CompileError) {
      outlines.push({ cell, title, code: hash(text), own: shortHash(text), ...UNREAD, error: result });
    } else if (result.code.trim() !== '') {
      const { code, tree, scopes, placeOf, ...names } = result;
      const isBelowError = outlines.some(({ error }) => error);
      const { key, sites } = isBelowError ? { key: undefined, sites: [] } : keysOf({ cell, code, tree, scopes });
      outlines.push({
        ...{ cell, title, code: hash(code), own: shortHash(code), key, ...names },
        keys: [...(key ? [key] : []), ...sites].map((one) => one.hash),
        sites: sites.map(({ offset, ...site }) => ({ ...site, ...placeOf(offset) })),
      });
    }
  }
  return outlines;
}

/** Hoisting would let a cell see a later one, and then running it alone would differ from running all. */
export function requireOrder(outlines: readonly Outline[], cells: readonly Cell[], upTo: number): void {
  const homes = new Map<string, number>();
  for (const { cell, declared } of outlines) for (const name of declared) if (!homes.has(name)) homes.set(name, cell);
  for (const { cell, used, error } of outlines.filter((outline) => outline.cell <= upTo)) {
    if (error) throw error;
    for (const { name, line, column } of used) {
      const home = homes.get(name) ?? -1;
      if (home <= cell) continue;
      throw faultAt(`"${name}" comes from a later cell, ${cellName(cells, home)}. Move it above its first use.`, {
        cell,
        line,
        column,
      });
    }
  }
}
