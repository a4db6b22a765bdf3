// The files that an import such as import(`./levels/${n}.js`) may lead to. They are all bundled, and load when asked for.
import { dirname, join, posix } from 'node:path';
import type { AnyNode } from 'acorn';
import { namesIn } from '../../host/folders.ts';
import type { Findings } from './findings.ts';
import { fileAt, isRelative } from './resolve.ts';

/** Stands for a computed part, which is one name or a piece of one. */
const ANY = '\0';

function patternOf(node: AnyNode): string {
  if (node.type === 'Literal') return String(node.value);
  if (node.type === 'TemplateLiteral') return node.quasis.map(({ value }) => value.cooked).join(ANY);
  return node.type === 'BinaryExpression' && node.operator === '+' ? patternOf(node.left) + patternOf(node.right) : ANY;
}

/** A file may be asked for by its name, by that of its compiled form, or with no ending. */
const spellingsOf = (name: string): string[] => [
  name,
  name.replace(/\.([cm]?)tsx?$/, '.$1js'),
  name.replace(/\.([jt]sx?|json)$/, ''),
];

function matches(folder: string, [part, ...rest]: string[], found: Findings): string[] {
  if (part === undefined) return [''];
  const fits = new RegExp(`^${part.replace(/[^\w\0]/g, '\\$&').replaceAll(ANY, '.*')}$`);
  const names = !part.includes(ANY)
    ? [part]
    : found.look(folder, 'names').startsWith('names')
      ? namesIn(folder)
          .filter((name) => !/^\.|^node_modules$|\.(d|test|spec)\.[cm]?[jt]sx?$/.test(name))
          .flatMap((name) => (rest.length > 0 ? name : spellingsOf(name)))
          .filter((name) => fits.test(name))
      : [];
  return [...new Set(names)].flatMap((name) =>
    matches(join(folder, name), rest, found).map((tail) => posix.join(name, tail)),
  );
}

/** Each way to write a file that fits. Undefined unless what is written out of the path starts at the importer. */
export function specifiersFor(path: AnyNode, importer: string, found: Findings): string[] | undefined {
  const pattern = patternOf(path);
  if (!isRelative(pattern)) return undefined;
  return matches(dirname(importer), pattern.split('/'), found)
    .filter((one) => /\.([cm]?[jt]sx?|json|txt)$/.test(fileAt(join(dirname(importer), one), found) ?? ''))
    .map((one) => (isRelative(one) ? one : `./${one}`));
}
