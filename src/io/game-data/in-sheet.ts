// Finds places in a CSV or TSV, as `readTable` reads it: one step for the row, and one for the column.
import { quote } from '../../input/messages.ts';
import { group, type Node } from '../formats/tree.ts';
import { cellReader } from '../sheets/cells.ts';
import { stylesOf } from '../sheets/csv/edit.ts';
import { openCsv } from '../sheets/csv/read.ts';
import { isLongId, readNumber } from '../sheets/numerals.ts';
import { isBlank, placeOf, textOf, type Value } from '../sheets/sheet.ts';
import type { Step } from './place.ts';
import { NotFound, stepFinder, type Located } from './steps.ts';

const namesIn = ([row, column]: readonly Step[]): string[] => [
  ...(typeof row === 'object' ? Object.keys(row) : []),
  ...(typeof column === 'string' ? [column] : []),
];

export function inSheet(
  path: string,
  text: string,
  all: readonly (readonly Step[])[],
): (steps: readonly Step[]) => Located {
  const names = [...new Set(all.flatMap(namesIn))];
  const sheet = openCsv(path, text, names, {});
  const { rows, header, separator } = sheet;
  // Where no step names a heading, the file may have none. A first row of numbers alone is then data.
  const isNumber = (cell: Value): boolean =>
    readNumber(textOf(cell), '.') !== undefined || readNumber(textOf(cell), ',') !== undefined;
  const isBare = names.length === 0 && rows[header.row].every((cell) => isBlank(cell) || isNumber(cell));
  const body = isBare ? [header.row, ...sheet.body] : sheet.body;
  const keys = new Set(all.flatMap(([row]) => (typeof row === 'object' ? Object.keys(row) : [])));
  const keyColumns = names.flatMap((name, i) => (keys.has(name) ? [{ name, column: header.columns[i] }] : []));
  const first = rows[header.row].findIndex((cell) => textOf(cell) !== '');
  const [read, styleOf] = [cellReader(sheet, []), stylesOf(sheet, [])];

  // A row has its first cell as its name, and its number as its value.
  const itemOf = (row: number): Node => {
    const [start] = sheet.spanOf(row, 0);
    const children = keyColumns.map(({ name, column }) => ({
      name,
      start,
      end: start,
      value: textOf(rows[row][column]),
    }));
    return { name: textOf(rows[row][first]), start, end: start, value: row, children };
  };
  const byName = stepFinder(
    [group(0, { children: (names.length === 0 ? [header.row, ...sheet.body] : body).map(itemOf) })],
    text,
    false,
  );
  const inList = stepFinder([group(0, { isList: true, children: body.map(itemOf) })], text, false);

  return (steps) => {
    const [which, heading] = steps;
    if (steps.length !== 2 || typeof heading === 'object')
      throw new NotFound(
        `is a sheet, so a place in it is a row and a column, such as [{ name: 'Ogre' }, 'hp'], and not ${quote(steps, 200)}.`,
      );
    if (
      typeof which === 'number' &&
      typeof heading === 'number' &&
      names.length === 0 &&
      !isBare &&
      isNumber(rows[header.row][heading])
    )
      throw new NotFound(
        'has a first row that may be headings or data, so rows cannot be counted. Name the row by its first cell.',
      );
    const row = (typeof which === 'string' ? byName : inList)([which]).value as number;
    const column = typeof heading === 'number' ? heading : header.columns[names.indexOf(heading)];
    const [value, cell] = [read(row, column, 'number') as number | null, textOf(rows[row][column])];
    if (value === null) throw new Error(`${placeOf(sheet, row, column)} is blank.`);
    if (isLongId(cell)) throw new Error(`${placeOf(sheet, row, column)} has too many digits to be kept exactly.`);
    const [start] = sheet.spanOf(row, column);
    const { mark, isPlain } = styleOf(column);
    const needsQuotes = mark === separator && text[start] !== '"';
    return {
      start: text.indexOf(cell, start),
      text: cell,
      value,
      mark: isPlain ? undefined : needsQuotes ? '","' : mark,
    };
  };
}
