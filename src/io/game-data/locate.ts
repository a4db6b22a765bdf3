// Finds the number at a place: through a format's tree, in a sheet, or by a pattern.
import { runInNewContext } from 'node:vm';
import { lineAt } from '../../host/files.ts';
import { listed, quote } from '../../input/messages.ts';
import { mayBeOctal, readNumeral } from '../../input/numerals.ts';
import { READERS, type Format } from '../formats/formats.ts';
import type { Node } from '../formats/tree.ts';
import type { Step } from './place.ts';
import { linesOf, NotFound, stepFinder, type Located } from './steps.ts';

const PATTERN_SECONDS = 3;

/** The number that these characters hold, in quotes or not. `what` says how they were found. */
function numberIn(text: string, { start, end }: Pick<Node, 'start' | 'end'>, what: string): Located {
  const found = text.slice(start, end);
  const [, before, numeral] = /^([\s"']*)([^\s"']+)[\s"']*$/.exec(found) ?? [];
  const value = readNumeral(numeral ?? '');
  const refuse = (why: string): never => {
    const shown = quote(found.trim().replace(/^(["'])(.*)\1$/, '$2'), 80);
    throw new NotFound(`has ${found.trim() ? shown : 'nothing'} ${what} on line ${lineAt(text, start)}, which ${why}.`);
  };
  if (value === undefined)
    return refuse(
      `is no number${/\d/.test(found) ? ". For a number within a text, give a pattern as the place's at" : ''}`,
    );
  if (!/^[-+]?0x/i.test(numeral) && /[.e]/i.test(numeral) ? false : !Number.isSafeInteger(value))
    refuse('has too many digits to be kept exactly');
  return { start: start + before.length, text: numeral, value };
}

/** Only a script can be cut off in the middle of a match. */
function matchesOf(text: string, { source, flags }: RegExp): RegExpExecArray[] {
  const pattern = new RegExp(source, `${flags.replace(/[dgy]/g, '')}dg`);
  function firstFew(): RegExpExecArray[] {
    const matches = [];
    for (const match of text.matchAll(pattern)) if (matches.push(match) > 4) break;
    return matches;
  }
  try {
    return runInNewContext('firstFew()', { firstFew }, { timeout: 1000 * PATTERN_SECONDS }) as RegExpExecArray[];
  } catch {
    throw new NotFound(
      `could not be searched with /${source}/ within ${PATTERN_SECONDS} s. A repeat within a repeat, as in (\\w+\\s*)+, can take for ever: make the pattern simpler.`,
    );
  }
}

export function byPattern(text: string, pattern: RegExp): Located {
  const matches = matchesOf(text, pattern);
  if (matches.length === 0) throw new NotFound(`has no match for ${pattern}.`);
  if (matches.length > 1)
    throw new NotFound(
      `has several matches for ${pattern}, on ${linesOf(
        text,
        matches.map(({ index }) => ({ start: index })),
      )}. Make the pattern longer, so that it matches once.`,
    );
  const [start, end] = matches[0].indices![1] ?? [];
  if (start === undefined || end === undefined)
    throw new NotFound(
      `has a match for ${pattern}, but nothing in its first group. Put the number in brackets, as in /hp=(\\d+)/.`,
    );
  const found = numberIn(text, { start, end }, `in the first group of ${pattern}`);
  const [from, to] = [found.start, found.start + found.text.length];
  const before = /(?:(?<![\w)\]])-)?(?:\d+_|0x)?\d*\.?$/.exec(text.slice(Math.max(0, from - 40), from))![0];
  const rest = text.slice(to, to + 40);
  const after =
    (found.text === '0' ? /^x[\da-f]+/i.exec(rest) : null)?.[0] ??
    /^\d*(?:_\d+)*(?:\.\d+|\.(?=f\b))?(?:e[-+]?\d+)?/i.exec(rest)![0];
  if (before || after)
    throw new NotFound(
      `has ${before}${found.text}${after} on line ${lineAt(text, from)}, of which ${pattern} takes only ${found.text}. Let its group take all, as (-?[\\d.]+) does.`,
    );
  return found;
}

/** Gives a function that finds the number at some steps. `all` are those that it will be asked for. */
export async function bySteps(
  path: string,
  text: string,
  format: Format,
  all: readonly (readonly Step[])[],
): Promise<(steps: readonly Step[]) => Located> {
  if (format === 'csv') return (await import('./in-sheet.ts')).inSheet(path, text, all);
  const nodeAt = stepFinder((await READERS[format]()).read(path, text), text, format === 'ini');
  return (steps) => {
    const node = nodeAt(steps);
    const what = `at ${quote(steps, 200)}`;
    if (node.value === undefined && node.children!.length > 0) {
      const names = [...new Set(node.children!.flatMap(({ name }) => name ?? []))];
      const next = node.isList
        ? 'an index, from 0'
        : `one of ${listed(
            names.map((name) => quote(name, 40)),
            12,
          )}`;
      throw new NotFound(
        `has ${node.isList ? 'a list' : 'several fields'} ${what} on line ${lineAt(text, node.start)}, and no number. Add a step: ${next}.`,
      );
    }
    const found = numberIn(text, node.value === undefined ? { ...node, end: node.start } : node, what);
    if (format === 'yaml' && typeof node.value === 'number' && mayBeOctal(found.text))
      throw new NotFound(
        `has ${found.text} ${what}, which some readers of YAML take for octal. Write it without a leading zero.`,
      );
    return found;
  };
}
