// What read-excel-file does not tell: a tab's size before it is read, and the cells that it takes for blank or for
// current, though they hold an error or a formula that nobody has computed.
import { strFromU8, type Unzipped } from 'fflate';
import { UNCOMPUTED, type Value } from '../sheet.ts';
import { cellsIn, formulaFinder, type XmlCell } from './cells.ts';
import { all, openPart, tabPaths, WORKBOOK } from './parts.ts';

export interface Survey {
  /** Up to the last cell that holds something. */
  rows: number;
  columns: number;
  faults: { row: number; column: number; value: Value }[];
}

const TYPE = /\bt=["'](\w+)/;
const RESULT = /<(?:\w+:)?v>([^<]+)/;
/** Text may be empty. */
const TEXT_RESULT = /<(?:\w+:)?v[\s/>]/;

const typeOf = ({ attributes }: XmlCell): string | undefined => TYPE.exec(attributes)?.[1];

const hasResult = (cell: XmlCell): boolean => (typeOf(cell) === 'str' ? TEXT_RESULT : RESULT).test(cell.content);

function surveyTab(xml: string, isStale: boolean): Survey {
  const survey: Survey = { rows: 0, columns: 0, faults: [] };
  const formulaOf = formulaFinder();
  for (const cell of cellsIn(xml)) {
    const { row, column, content } = cell;
    const formula = formulaOf(cell);
    if (!content && !formula) continue;
    survey.rows = Math.max(survey.rows, row + 1);
    survey.columns = Math.max(survey.columns, column + 1);
    if (formula && (isStale || !hasResult(formula))) survey.faults.push({ row, column, value: UNCOMPUTED });
    else if (typeOf(cell) === 'e') survey.faults.push({ row, column, value: RESULT.exec(content)?.[1] ?? '#N/A' });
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
