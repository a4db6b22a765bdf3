// What read-excel-file does not tell: a tab's size before it is read, and the cells that it takes for blank or for
// current, though they hold an error or a formula that nobody has computed.
import { strFromU8, type Unzipped } from 'fflate';
import { UNCOMPUTED, type Value } from './sheet.ts';
import { all, columnOf, openPart, tabPaths, WORKBOOK } from './xlsx-parts.ts';

export interface Survey {
  /** Up to the last cell that holds something. */
  rows: number;
  columns: number;
  faults: { row: number; column: number; value: Value }[];
}

// A DOM of 100,000 rows would take gigabytes. `<` occurs in XML only as markup, so a pattern can find the cells.
const CELL = /<(?:\w+:)?c\s([^<>]*)(?<!\/)>([^]*?)(?=<\/?(?:\w+:)?c[\s>]|$)/g;
const ADDRESS = /\br=["']([A-Z]+)(\d+)/;
const TYPE = /\bt=["'](\w+)/;
const FORMULA = /<(?:\w+:)?f[\s/>]/;
const RESULT = /<(?:\w+:)?v>([^<]+)/;
/** Text may be empty. */
const TEXT_RESULT = /<(?:\w+:)?v[\s/>]/;

function surveyTab(xml: string, isStale: boolean): Survey {
  const survey: Survey = { rows: 0, columns: 0, faults: [] };
  for (const [, attributes, content] of xml.matchAll(CELL)) {
    const [, letters, digits] = ADDRESS.exec(attributes) ?? [];
    if (!letters || !content) continue;
    const [row, column, type] = [Number(digits) - 1, columnOf(letters), TYPE.exec(attributes)?.[1]];
    survey.rows = Math.max(survey.rows, row + 1);
    survey.columns = Math.max(survey.columns, column + 1);
    if (FORMULA.test(content) && (isStale || !(type === 'str' ? TEXT_RESULT : RESULT).test(content)))
      survey.faults.push({ row, column, value: UNCOMPUTED });
    else if (type === 'e') survey.faults.push({ row, column, value: RESULT.exec(content)?.[1] ?? '#N/A' });
  }
  return survey;
}

/** One for each tab, in the workbook's order. */
export function surveyTabs(files: Unzipped): Survey[] {
  // A script that writes formulas cannot compute them. It stores 0 or the old results, and sets this flag.
  const flag = all(openPart(files, WORKBOOK), 'calcPr')[0]?.getAttribute('fullCalcOnLoad');
  return tabPaths(files).map((path) =>
    surveyTab(files[path] ? strFromU8(files[path]) : '', flag === '1' || flag === 'true'),
  );
}
