// Reads a workbook's sheet.
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { count, messageOf, suggest } from '../../input/messages.ts';
import { address, findHeader, likeliestHeader, MOST_ROWS, tooManyRows, type Sheet, type Value } from './sheet.ts';
import { editWorkbook } from './xlsx-edit.ts';
import { WORKBOOK } from './xlsx-parts.ts';
import { surveyTabs, type Survey } from './xlsx-survey.ts';

const MOST_UNPACKED = 500_000_000;
/** Blank ones count: the reader fills every row up to the widest. */
const MOST_CELLS = 50_000_000;

interface Tab {
  title: string;
  /** Its place in the workbook. */
  index: number;
  rows: Value[][];
  faults: Survey['faults'];
}

function unpackedSize(bytes: Buffer): number {
  let size = 0;
  unzipSync(bytes, { filter: ({ originalSize }) => ((size += originalSize), false) });
  return size;
}

/** A workbook may say that its dates count from 1904 with "true" or with "1". The reader knows only "1". */
function withKnownEpoch(bytes: Buffer): Buffer {
  const settings = strFromU8(unzipSync(bytes, { filter: ({ name }) => name === WORKBOOK })[WORKBOOK]);
  const mended = settings.replace(/\bdate1904=["']true["']/, 'date1904="1"');
  if (mended === settings) return bytes;
  return Buffer.from(zipSync({ ...unzipSync(bytes), [WORKBOOK]: strToU8(mended) }, { level: 0 }));
}

async function tabsOf(path: string, bytes: Buffer): Promise<Tab[]> {
  async function attempt<T>(work: () => T | Promise<T>): Promise<T> {
    try {
      return await work();
    } catch (error) {
      const message = `${path} is no .xlsx workbook, or is damaged or has a password: ${messageOf(error)}`;
      throw new Error(message, { cause: error });
    }
  }
  if ((await attempt(() => unpackedSize(bytes))) > MOST_UNPACKED)
    throw new Error(`${path} unpacks to more than the limit of 500 MB.`);
  const surveys = await attempt(() => surveyTabs(unzipSync(bytes)));
  let cells = 0;
  for (const { rows, columns } of surveys) {
    if (rows > MOST_ROWS + 1) throw tooManyRows(path);
    if ((cells += rows * columns) <= MOST_CELLS) continue;
    throw new Error(
      `${path} spans more than the limit of ${count(MOST_CELLS)} cells: a sheet reaches to ${address(rows - 1, columns - 1)}.`,
    );
  }
  return (await attempt(() => readWorkbook(withKnownEpoch(bytes)))).map(({ sheet, data }, index) => ({
    title: sheet,
    index,
    // A tab that is one chart has no data.
    rows: (data ?? []) as unknown as Value[][],
    faults: surveys[index].faults,
  }));
}

function tabNamed(path: string, tabs: readonly Tab[], wanted: string): Tab {
  const titles = tabs.map(({ title }) => title);
  const alike = (title: string): boolean => title.trim().toLowerCase() === wanted.trim().toLowerCase();
  const tab = tabs[titles.indexOf(wanted)] ?? tabs[titles.findIndex(alike)];
  if (!tab) throw new Error(`${path} has no sheet "${wanted}". ${suggest(wanted, titles)}`);
  return tab;
}

/** The one tab that has the columns, or else the nearest, whose header will then be refused by name. */
function tabWith(path: string, tabs: readonly Tab[], names: readonly string[]): Tab {
  const ranked = tabs
    .map((tab) => ({ tab, ...likeliestHeader(tab.rows, names) }))
    .sort((a, b) => b.found - a.found || Math.sign(b.width) - Math.sign(a.width));
  const fitting = ranked.filter(({ found }) => found === names.length).map(({ tab }) => `"${tab.title}"`);
  if (fitting.length > 1)
    throw new Error(`${path} has these columns on several sheets: ${fitting.join(', ')}. Name one with sheet.`);
  return ranked[0].tab;
}

/** Whether `found` has the values of `made`. Opening and saving it changes its bytes, and fills in its formulas. */
export async function hasSameValues(path: string, made: Buffer, found: Buffer): Promise<boolean> {
  const [ours, theirs] = [await tabsOf(path, made), await tabsOf(path, found).catch(() => [])];
  const valuesOf = (tabs: readonly Tab[]): string =>
    JSON.stringify(
      tabs.map(({ title, index, rows }) => {
        const formulas = new Set(ours[index]?.faults.map(({ row, column }) => address(row, column)));
        const cells = rows.flatMap((values, row) =>
          values.map((value, column) => [address(row, column), value] as const),
        );
        return [title, cells.filter(([at, value]) => value !== null && !formulas.has(at))];
      }),
    );
  return valuesOf(ours) === valuesOf(theirs);
}

export async function openWorkbook(
  path: string,
  bytes: Buffer,
  names: readonly string[],
  wanted?: string,
): Promise<Sheet> {
  const tabs = await tabsOf(path, bytes);
  const { title, index, rows, faults } =
    wanted === undefined ? tabWith(path, tabs, names) : tabNamed(path, tabs, wanted);
  const name = `${path}, sheet "${title}"`;
  const header = findHeader(name, rows, names);
  // Only in the wanted columns: formulas that were filled down past the data must not make rows of their own.
  for (const { row, column, value } of faults) {
    if (row <= header.row || !header.columns.includes(column)) continue;
    while (rows.length <= row) rows.push([]);
    rows[row][column] = value;
  }
  return {
    name,
    rows,
    header,
    edited: (edits) => (edits.length > 0 ? editWorkbook(name, bytes, index, edits) : bytes),
  };
}
