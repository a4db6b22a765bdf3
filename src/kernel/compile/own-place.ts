// In a bundle, every file would seem to lie where the bundle does. This rewrites each way in which a module asks for
// its place, so that it asks the kernel, by its path from the notebook.
import { parse, type AnyNode } from 'acorn';
import { full } from 'acorn-walk';
import { BRIDGE } from '../program.ts';
import { specifiersFor } from './computed-imports.ts';
import type { Findings } from './findings.ts';
import { moduleScopeOf } from './outline.ts';

export const MAY_ASK_PLACE = /\bimport\s*[.(]|\b(__dirname|__filename|require)\b/;

const OF_COMMONJS = ['__dirname', '__filename', 'require'];

/** `code` is JavaScript. Each line stays where it is, so that its source map still serves. */
export function withOwnPlace(code: string, file: string, found: Findings): string {
  const options = { ecmaVersion: 'latest', sourceType: 'module', ranges: true } as const;
  const tree = parse(code, { ...options, allowReturnOutsideFunction: true });
  const own = `${BRIDGE}.placeOf(${JSON.stringify(found.fromNotebook(file))})`;
  const free = new Set<unknown>(moduleScopeOf(tree).through.map(({ identifier }) => identifier));
  const edits = new Map<number, { end: number; text: string }>();
  const loaders: string[] = [];

  /** A function that takes the place of `import` or `require`. It is hoisted, and follows the last line. */
  function loaderFor(how: 'import' | 'require', path: AnyNode): string {
    const entries = (specifiersFor(path, file, found) ?? []).map((one) => JSON.stringify(one));
    const bundled = entries.map((one) => `${one}: () => ${how}(${one})`).join(', ');
    const name = `${BRIDGE}Load${loaders.length}`;
    loaders.push(`function ${name}(...given) { return ${own}.${how}Among({ ${bundled} }, ...given); }\n`);
    return name;
  }

  // It comes to a node after those within it.
  full(tree, (node) => {
    const { start, end } = node;
    if (node.type === 'MetaProperty' && node.meta.name === 'import') edits.set(start, { end, text: `${own}.meta` });
    if (node.type === 'Identifier' && free.has(node) && OF_COMMONJS.includes(node.name))
      edits.set(start, { end, text: `${own}.${node.name}` });
    if (node.type === 'Property' && node.shorthand && edits.has(start))
      edits.get(start)!.text = `${code.slice(start, end)}: ${edits.get(start)!.text}`;
    if (node.type === 'ImportExpression' && node.source.type !== 'Literal')
      edits.set(start, { end: start + 'import'.length, text: loaderFor('import', node.source) });
    if (node.type !== 'CallExpression' || node.callee.type !== 'Identifier' || node.callee.name !== 'require') return;
    const [path] = node.arguments;
    if (!free.has(node.callee) || !path) return;
    if (path.type === 'Literal') edits.delete(node.callee.start);
    else edits.get(node.callee.start)!.text = loaderFor('require', path);
  });
  const edited = [...edits]
    .sort(([a], [b]) => b - a)
    .reduce((rest, [start, { end, text }]) => rest.slice(0, start) + text + rest.slice(end), code);
  return edited + loaders.join('');
}
