// An ESLint rule against import circles. Unlike the usual plugins' it counts imports of types, which tangle a reader
// as much as any.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

const importsIn = (file, text) =>
  ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => /^\..*\.(ts|mjs)$/.test(fileName))
    .map(({ fileName, pos }) => ({ file: resolve(dirname(file), fileName), pos }));

/** By a file's text, so that an editor's linter sees edits. */
const known = new Map();

function importsOf(file) {
  const text = existsSync(file) ? readFileSync(file, 'utf8') : '';
  if (known.get(file)?.text !== text) known.set(file, { text, imports: importsIn(file, text) });
  return known.get(file).imports;
}

/** The files from `from` to `to`, if imports lead there. None of those in `seen` do. */
function wayBetween(from, to, seen) {
  if (from === to) return [to];
  if (seen.has(from)) return undefined;
  seen.add(from);
  for (const { file } of importsOf(from)) {
    const rest = wayBetween(file, to, seen);
    if (rest) return [from, ...rest];
  }
  return undefined;
}

export const noImportCircles = {
  create: ({ filename, sourceCode, cwd, report }) => ({
    Program() {
      const seen = new Set();
      for (const { file, pos } of importsIn(filename, sourceCode.text)) {
        const names = wayBetween(file, filename, seen)?.map((one) => relative(cwd, one));
        if (names) report({ loc: sourceCode.getLocFromIndex(pos), message: `Import circle: ${names.join(' → ')}` });
      }
    },
  }),
};
