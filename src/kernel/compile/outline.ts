// Each cell on its own: its code without comments and types, what it imports, and which names it declares and uses.
import { SourceMap, type SourceMapPayload } from 'node:module';
import { parse, type AnyNode, type Program as Tree } from 'acorn';
import { full } from 'acorn-walk';
import type { TransformFailure } from 'esbuild-wasm';
import { analyze } from 'eslint-scope';
import { digestOf } from '../../calls/digest.ts';
import { cellName, type Cell } from '../../notebook/cell.ts';
import { shortHash } from '../../records/fingerprint.ts';
import type { CodeCell } from '../../records/staleness.ts';
import type { ProgramCell } from '../program.ts';
import { faultAt, type CompileError, type Compiler } from './esbuild.ts';

export interface Outline extends Omit<ProgramCell, 'files' | 'packages' | 'links'> {
  imports: string[];
  declared: string[];
  /** Names from outside the cell. */
  used: { name: string; line: number; column: number }[];
  error?: CompileError;
}

export const codeCellOf = ({ cell, title, code, own, callees }: Outline): CodeCell => ({
  cell,
  title,
  code,
  own,
  callees,
});

function isLiteral(node: AnyNode | null): boolean {
  if (node?.type === 'ArrayExpression') return node.elements.every(isLiteral);
  if (node?.type === 'ObjectExpression')
    return node.properties.every((part) => part.type === 'Property' && !part.computed && isLiteral(part.value));
  return node?.type === 'Literal' || (node?.type === 'UnaryExpression' && isLiteral(node.argument));
}

/** The code without what its sweeps go over, where that is written out and so can have no other effect. */
function withoutAxes(code: string, tree: Tree): string {
  const axes: AnyNode[] = [];
  full(tree, (node) => {
    if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier' || node.callee.name !== 'sweep') return;
    const [, options] = node.arguments;
    for (const part of options?.type === 'ObjectExpression' ? options.properties : []) {
      const isAxis =
        part.type === 'Property' && part.key.type === 'Identifier' && ['over', 'seeds'].includes(part.key.name);
      if (isAxis && isLiteral(part.value)) axes.push(part.value);
    }
  });
  return axes
    .sort((a, b) => b.start - a.start)
    .reduce((rest, { start, end }) => rest.slice(0, start) + rest.slice(end), code);
}

function read(
  code: string,
  map: string,
): Pick<Outline, 'imports' | 'declared' | 'used' | 'callees'> & { loose: string } {
  const tree = parse(code, { ecmaVersion: 'latest', sourceType: 'module', ranges: true, locations: true });
  const imports: string[] = [];
  const callees = new Set<string>();
  full(tree, (node) => {
    if ('source' in node && node.source?.type === 'Literal') imports.push(String(node.source.value));
    if (node.type !== 'CallExpression') return;
    const callee = node.callee.type === 'MemberExpression' ? node.callee.property : node.callee;
    if (callee.type === 'Identifier') callees.add(callee.name);
  });
  const scopes = analyze(tree as Parameters<typeof analyze>[0], {
    ecmaVersion: 2022,
    sourceType: 'module',
    fallback: 'iteration',
  });
  const [scope] = scopes.globalScope!.childScopes;
  const origins = new SourceMap(JSON.parse(map) as SourceMapPayload);
  const used = scope.through.map(({ identifier: { name, loc } }) => {
    const origin = origins.findEntry(loc!.start.line - 1, loc!.start.column);
    return 'originalLine' in origin
      ? { name, line: origin.originalLine, column: origin.originalColumn }
      : { name, line: 0, column: 0 };
  });
  const declared = scope.variables.map(({ name }) => name);
  return { imports, declared, used, callees: [...callees], loose: withoutAxes(code, tree) };
}

/** One for each cell that holds code. A cell that does not compile has an `error`. */
export async function outlineOf(compiler: Compiler, cells: readonly Cell[]): Promise<Outline[]> {
  const outlines: Outline[] = [];
  for (const [cell, { kind, title, text }] of cells.entries()) {
    if (kind !== 'code') continue;
    const hash = (code: string): string => digestOf([outlines.at(-1)?.code ?? '', code]).slice(0, 16);
    try {
      const { code, map } = await compiler.transform(text, {
        loader: 'ts',
        target: 'es2023',
        minifyWhitespace: true,
        legalComments: 'none',
        sourcemap: true,
        // An import may be used only in a later cell.
        tsconfigRaw: { compilerOptions: { verbatimModuleSyntax: true } },
      });
      if (code.trim() === '') continue;
      const { loose, ...names } = read(code, map);
      outlines.push({ cell, title, code: hash(code), own: shortHash(code), looseCode: hash(loose), ...names });
    } catch (error) {
      const first = (error as TransformFailure).errors?.[0];
      const place = { cell, line: (first?.location?.line ?? 1) - 1, column: first?.location?.column ?? 0 };
      const fault = faultAt(first?.text ?? String(error), place);
      outlines.push({
        cell,
        title,
        code: hash(text),
        own: shortHash(text),
        callees: text.match(/\w+(?=\()/g) ?? [],
        looseCode: '',
        imports: [],
        declared: [],
        used: [],
        error: fault,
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
