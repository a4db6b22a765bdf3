// Each cell on its own: its code without comments and types, what it imports, and which names it declares and uses.
import { parse, type AnyNode, type Position, type Program as Tree } from 'acorn';
import { full } from 'acorn-walk';
import type { Message, TransformFailure, TransformResult } from 'esbuild-wasm';
import { analyze, type Scope, type ScopeManager } from 'eslint-scope';
import { digestOf } from '../../calls/digest.ts';
import { messageOf } from '../../input/messages.ts';
import { cellName, type Cell } from '../../notebook/cell.ts';
import { shortHash } from '../../records/fingerprint.ts';
import type { CodeCell } from '../../records/staleness.ts';
import { originIn } from '../fault.ts';
import type { ProgramCell } from '../program.ts';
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

export const codeCellOf = ({ cell, title, code, own, callees, error }: Outline): CodeCell => ({
  cell,
  title,
  code,
  own,
  callees,
  ...(error && { isBroken: true }),
});

function isLiteral(node: AnyNode | null): boolean {
  if (node?.type === 'ArrayExpression') return node.elements.every(isLiteral);
  if (node?.type === 'ObjectExpression')
    return node.properties.every((part) => part.type === 'Property' && !part.computed && isLiteral(part.value));
  return node?.type === 'Literal' || (node?.type === 'UnaryExpression' && isLiteral(node.argument));
}

/** The code without its sweeps' options, as far as those are written out and so can have no other effect. */
function withoutAxes(code: string, tree: Tree): string {
  const options: AnyNode[] = [];
  full(tree, (node) => {
    if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier' || node.callee.name !== 'sweep') return;
    const [, given] = node.arguments;
    for (const part of given?.type === 'ObjectExpression' ? given.properties : []) {
      const isOption = part.type === 'Property' && !part.computed && part.key.type === 'Identifier';
      if (isOption && isLiteral(part.value)) options.push(part);
    }
  });
  return options
    .sort((a, b) => b.start - a.start)
    .reduce((rest, { start, end }) => rest.slice(0, start) + rest.slice(end).replace(/^,/, ''), code);
}

function scopesOf(tree: Tree): ScopeManager {
  const options = { ecmaVersion: 2022, sourceType: 'module', fallback: 'iteration' } as const;
  return analyze(tree as Parameters<typeof analyze>[0], options);
}

export const moduleScopeOf = (tree: Tree): Scope => scopesOf(tree).globalScope!.childScopes[0];

/** Of a cell's `code`, which is without its comments and types. */
type Contents = Pick<Outline, 'imports' | 'loadsOthers' | 'declared' | 'used' | 'callees'> & {
  code: string;
  loose: string;
  isOwnSweep: boolean;
};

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
  const [scope, originOf] = [moduleScopeOf(tree), originIn(map)];
  const used = scope.through.map(({ identifier: { name, loc } }) => {
    const { line = 0, column = 0 } = originOf({ line: loc!.start.line - 1, column: loc!.start.column }) ?? {};
    return { name, line, column };
  });
  const declared = scope.variables.map(({ name }) => name);
  // A function of the notebook's own that has this name may do anything with its options.
  const isOwnSweep = scopesOf(tree).scopes.some(({ set }) =>
    set.get('sweep')?.defs.some(({ type, parent }) => type !== 'ImportBinding' || parent.source.value !== 'ga-run'),
  );
  const loadsOthers = computes || callees.has('require');
  return {
    code,
    imports,
    loadsOthers,
    declared,
    used,
    callees: [...callees],
    loose: withoutAxes(code, tree),
    isOwnSweep,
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
const UNREAD = { callees: [], looseCode: '', imports: [], loadsOthers: false, declared: [], used: [] };

/** One for each cell that holds code. A cell that does not compile has an `error`. */
export async function outlineOf(compiler: Compiler, cells: readonly Cell[]): Promise<Outline[]> {
  const outlines: Outline[] = [];
  let hasOwnSweep = false;
  for (const [cell, { kind, title, text }] of cells.entries()) {
    if (kind !== 'code') continue;
    const hash = (code: string): string => digestOf([outlines.at(-1)?.code ?? '', code]).slice(0, 16);
    const result = await contentsOf(compiler, text, cell);
    if (result instanceof CompileError) {
      outlines.push({ cell, title, code: hash(text), own: shortHash(text), ...UNREAD, error: result });
    } else if (result.code.trim() !== '') {
      const { code, loose, isOwnSweep, ...names } = result;
      hasOwnSweep ||= isOwnSweep;
      const looseCode = hash(hasOwnSweep ? code : loose);
      outlines.push({ cell, title, code: hash(code), own: shortHash(code), looseCode, ...names });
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
