// A unified diff of a file in which some lines have changed, and none has come or gone.
import { isUtf8 } from 'node:buffer';

const CONTEXT = 3;

/** How many lines it has, and each with its line end and a character for each byte. */
function linesOf(bytes: Buffer): { count: number; at(index: number): string } {
  const [text, starts] = [bytes.toString('latin1'), [0]];
  while (starts.at(-1)! < text.length) starts.push(text.indexOf('\n', starts.at(-1)) + 1 || text.length);
  return { count: starts.length - 1, at: (index) => text.slice(starts[index], starts[index + 1]) };
}

/** A byte that is no UTF-8 becomes a lone surrogate, as in Python's PEP 383, and `bytesOfDiff` makes it that byte again. */
function textOf(line: string): string {
  const bytes = Buffer.from(line, 'latin1');
  return isUtf8(bytes)
    ? bytes.toString()
    : line.replace(/[\x80-\xFF]/g, (sign) => String.fromCharCode(0xdc00 + sign.charCodeAt(0)));
}

export const bytesOfDiff = (diff: string): Buffer =>
  Buffer.concat(
    diff
      .split(/([\uDC80-\uDCFF])/u)
      .map((part, i) => (i % 2 ? Buffer.of(part.charCodeAt(0) - 0xdc00) : Buffer.from(part))),
  );

const marked = (sign: string, line: string): string =>
  sign + textOf(line) + (line.endsWith('\n') ? '' : '\n\\ No newline at end of file\n');

/**
 * It has no `diff --git` line. With one, git takes its paths from the top of the repository, and in a subfolder passes
 * over them without a word.
 */
export function unifiedDiff(path: string, before: Buffer, after: Buffer): string {
  if (before.equals(after)) return '';
  const [old, now] = [linesOf(before), linesOf(after)];
  const hunks: { from: number; to: number }[] = [];
  for (let i = 0; i < old.count; i++) {
    if (old.at(i) === now.at(i)) continue;
    const [from, to] = [Math.max(0, i - CONTEXT), Math.min(old.count, i + CONTEXT + 1)];
    if (hunks.length > 0 && hunks.at(-1)!.to >= from) hunks.at(-1)!.to = to;
    else hunks.push({ from, to });
  }
  const change = (was: string, is: string): string =>
    was === is ? marked(' ', was) : marked('-', was) + marked('+', is);
  const bodies = hunks.flatMap(({ from, to }) => [
    `@@ -${from + 1},${to - from} +${from + 1},${to - from} @@\n`,
    ...Array.from({ length: to - from }, (_, i) => change(old.at(from + i), now.at(from + i))),
  ]);
  // A tab ends a name that has spaces.
  const end = path.includes(' ') ? '\t\n' : '\n';
  return `--- a/${path}${end}+++ b/${path}${end}${bodies.join('')}`;
}
