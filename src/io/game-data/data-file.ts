// Reads one of a game's files, and finds its places.
import { isUtf8 } from 'node:buffer';
import type { FoundPlace } from '../../host/places.ts';
import { messageOf, quote } from '../../input/messages.ts';
import type { Format } from '../formats/formats.ts';
import { MOST_TREE_BYTES, refuseConflict } from '../formats/tree.ts';
import { readInput } from '../read-input.ts';
import { byPattern, bySteps } from './locate.ts';
import type { Step } from './place.ts';
import { NotFound, type Located } from './steps.ts';

/** A place as it was given, once it is checked. Only steps have a format. */
export interface Wanted {
  name: string;
  at: readonly Step[] | RegExp;
  format?: Format;
}

export interface DataFile {
  /** From the data's folder, with `/`. */
  file: string;
  bytes: Buffer;
  places: FoundPlace[];
}

/**
 * From offsets in the decoded text, in rising order, to lines and columns in the bytes. Whatever the other bytes were
 * decoded to, each ASCII sign is one byte in both, so it goes by those.
 */
function positioner(text: string, bytes: Buffer): (found: Located) => Pick<FoundPlace, 'line' | 'column'> {
  let [char, byte, line, lineStart] = [0, 0, 1, 0];
  return ({ start, text: numeral }) => {
    const ascii = start + numeral.search(/[ -~]/);
    for (; ; char++, byte++) {
      while (text.charCodeAt(char) > 127) char++;
      while (bytes[byte] > 127) byte++;
      if (char === ascii) return { line, column: byte - Buffer.byteLength(text.slice(start, ascii)) - lineStart + 1 };
      if (bytes[byte] === 10) [line, lineStart] = [line + 1, byte + 1];
    }
  };
}

/** `path` is from the notebook. */
export async function readDataFile(path: string, file: string, wanted: readonly Wanted[]): Promise<DataFile> {
  const bytes = readInput(path, MOST_TREE_BYTES);
  if (bytes.includes(0)) throw new Error(`gameData: ${path} is binary, or UTF-16. If it is text, save it as UTF-8.`);
  const text = new TextDecoder().decode(bytes);
  refuseConflict(path, text);
  const finders = new Map<Format, (steps: readonly Step[]) => Located>();
  const located: (Located & { name: string })[] = [];
  for (const { name, at, format } of wanted) {
    if (format && !finders.has(format)) {
      const all = wanted.flatMap((one) => (one.format === format ? [one.at as Step[]] : []));
      finders.set(
        format,
        await bySteps(path, text, format, all).catch((cause: unknown) => {
          throw isUtf8(bytes)
            ? cause
            : new Error(`${messageOf(cause)} The file is not UTF-8, which may be why.`, { cause });
        }),
      );
    }
    try {
      located.push({ name, ...(format ? finders.get(format)!(at as Step[]) : byPattern(text, at as RegExp)) });
    } catch (cause) {
      const isForeign = !isUtf8(bytes) && /[^ -~]/.test(format ? JSON.stringify(at) : String(at));
      const advice = isForeign ? ' The file is not UTF-8, so pick by an index, or by a name in plain letters.' : '';
      const why = cause instanceof NotFound ? `${path} ${cause.message}` : messageOf(cause);
      throw new Error(`gameData, at the place ${quote(name)}: ${why}${advice}`, { cause });
    }
  }
  const positionOf = positioner(text, bytes);
  const places = located
    .sort((a, b) => a.start - b.start)
    .map((found, i): FoundPlace => {
      const [{ name, text, value, mark }, position] = [found, positionOf(found)];
      if (i > 0 && located[i - 1].start + located[i - 1].text.length > found.start)
        throw new Error(
          `gameData: the places ${quote(located[i - 1].name)} and ${quote(name)} are the same number, on line ${position.line} of ${path}.`,
        );
      return { name, file, ...position, text, value, ...(mark && { mark }) };
    });
  return { file, bytes, places };
}
