// Reads a workbook's sheet.
import { unzipSync } from 'fflate';
import readWorkbook from 'read-excel-file/node';
import { messageOf, suggest } from '../genome/messages.ts';
import { findHeader, likeliestHeader, MOST_ROWS, tooManyRows, type Sheet, type Value } from './sheet.ts';
import { editWorkbook } from './xlsx-edit.ts';

const MOST_UNPACKED = 500_000_000;

async function tabsOf(path: string, bytes: Buffer): Promise<{ sheet: string; data: Value[][] }[]> {
  let unpacked = 0;
  try {
    unzipSync(bytes, { filter: ({ originalSize }) => ((unpacked += originalSize), false) });
    if (unpacked <= MOST_UNPACKED)
      return (await readWorkbook(bytes)) as unknown as { sheet: string; data: Value[][] }[];
  } catch (error) {
    throw new Error(`${path} is no .xlsx workbook, or is damaged or has a password: ${messageOf(error)}`, {
      cause: error,
    });
  }
  throw new Error(`${path} unpacks to more than the limit of 500 MB.`);
}

/** Without a name, it is the one sheet that has the columns. */
export async function openWorkbook(
  path: string,
  bytes: Buffer,
  names: readonly string[],
  wanted?: string,
): Promise<Sheet> {
  const tabs = await tabsOf(path, bytes);
  const fitting = tabs.filter(({ sheet, data }) =>
    wanted === undefined
      ? likeliestHeader(data, names).found === names.length
      : sheet.trim().toLowerCase() === wanted.trim().toLowerCase(),
  );
  if (wanted !== undefined && fitting.length === 0)
    throw new Error(
      `${path} has no sheet "${wanted}". ${suggest(
        wanted,
        tabs.map(({ sheet }) => sheet),
      )}`,
    );
  if (fitting.length > 1)
    throw new Error(
      `${path} has these columns on several sheets: ${fitting.map(({ sheet }) => `"${sheet}"`).join(', ')}. Name one with sheet.`,
    );
  const found = (tab: (typeof tabs)[number]): number => likeliestHeader(tab.data, names).found;
  const { sheet, data: rows } = fitting[0] ?? tabs.toSorted((a, b) => found(b) - found(a))[0];
  const name = `${path}, sheet "${sheet}"`;
  if (rows.length > MOST_ROWS + 1) throw tooManyRows(name);
  return {
    name,
    rows,
    header: findHeader(name, rows, names),
    edited: (edits) => (edits.length > 0 ? editWorkbook(name, bytes, sheet, edits) : bytes),
  };
}
