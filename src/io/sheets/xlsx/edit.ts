// Changes cells in a workbook's own XML. A library that read and wrote the whole would drop what it does not know,
// such as charts and comments.
import { XMLSerializer, type Element } from '@xmldom/xmldom';
import { strFromU8, strToU8, unzipSync, zipSync, type Unzipped } from 'fflate';
import { address, type Edit } from '../sheet.ts';
import { spliced, type Splice } from '../text.ts';
import {
  arrayRanges,
  cellsIn,
  formulaFinder,
  hasFormula,
  isFirstOf,
  isIn,
  mergedRanges,
  type XmlCell,
} from './cells.ts';
import { all, openPart, tabPaths, WORKBOOK } from './parts.ts';

/** XML cannot hold control characters. A workbook spells them _x0001_, and so must guard text that looks like that. */
const escaped = (text: string): string =>
  text
    .replace(
      /[^\t\n -\uFFFD]|_(?=x[\dA-Fa-f]{4}_)/g,
      (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
    )
    .replaceAll('&', '&amp;')
    .replaceAll('<', '&lt;')
    .replaceAll('>', '&gt;');

/** `vm` points to a value that is kept elsewhere, such as a picture. */
const withoutType = (attributes: string): string => attributes.replace(/\s(t|vm)=("[^"]*"|'[^']*')/g, '').trimEnd();

/** `attributes` are those of the cell that was there, which carry its style. */
function cellXml({ row, column, value }: Edit, prefix: string, attributes = ''): string {
  const element = (tag: string, own: string, content: string): string =>
    `<${prefix}${tag}${own}>${content}</${prefix}${tag}>`;
  const kept = ` r="${address(row, column)}"${withoutType(attributes).replace(/\sr=("[^"]*"|'[^']*')/, '')}`;
  if (value === null) return element('c', kept, '');
  if (typeof value !== 'string')
    return element('c', typeof value === 'boolean' ? `${kept} t="b"` : kept, element('v', '', String(Number(value))));
  return element(
    'c',
    `${kept} t="inlineStr"`,
    element('is', '', element('t', ' xml:space="preserve"', escaped(value))),
  );
}

/** Refuses a cell whose new value would destroy a formula, or that a spreadsheet would not show. */
function editSplices(name: string, xml: string, edits: readonly Edit[]): Splice[] {
  const rows = new Map(edits.map(({ row }): [number, XmlCell[]] => [row, []]));
  for (const cell of cellsIn(xml)) rows.get(cell.row)?.push(cell);
  const [arrays, merged] = [arrayRanges(xml), mergedRanges(xml)];
  return edits
    .toSorted((a, b) => a.row - b.row || a.column - b.column)
    .map((edit) => {
      const place = `${name}, cell ${address(edit.row, edit.column)}`;
      const cells = rows.get(edit.row)!;
      const old = cells.find(({ column }) => column === edit.column);
      if (old && hasFormula(old.content)) throw new Error(`${place} holds a formula, which a new value would destroy.`);
      const array = arrays.find((range) => isIn(range, edit));
      if (array)
        throw new Error(`${place} is computed by the array formula in ${array.name}, so it cannot be changed.`);
      const block = merged.find((range) => isIn(range, edit) && !isFirstOf(range, edit));
      if (block) throw new Error(`${place} is hidden inside the merged cell ${block.name}. Unmerge that first.`);
      if (old) return { start: old.start, end: old.end, text: cellXml(edit, old.prefix, old.attributes) };
      const start = cells.find(({ column }) => column > edit.column)?.start ?? cells.at(-1)!.end;
      return { start, end: start, text: cellXml(edit, cells[0].prefix) };
    });
}

/** LibreOffice trusts a formula's stored result even when it is asked to recalculate, so every one is dropped. */
function resultSplices(xml: string): Splice[] {
  const splices: Splice[] = [];
  const formulaOf = formulaFinder();
  for (const cell of hasFormula(xml) ? cellsIn(xml) : []) {
    if (!formulaOf(cell)) continue;
    const { start, end, prefix, attributes, content } = cell;
    const formula = content.replace(/<((?:\w+:)?(?:v|is))(?:\s[^<>]*)?(?:\/>|>[^]*?<\/\1>)/g, '');
    splices.push({ start, end, text: `<${prefix}c${withoutType(attributes)}>${formula}</${prefix}c>` });
  }
  return splices;
}

/** Makes a spreadsheet that opens the file compute every formula anew. */
function askToRecalculate(files: Unzipped): void {
  const workbook = openPart(files, WORKBOOK);
  const root = workbook.documentElement!;
  let [calculation] = all(root, 'calcPr');
  if (!calculation) {
    const earlier = ['sheets', 'functionGroups', 'externalReferences', 'definedNames'].flatMap((tag) => all(root, tag));
    calculation = workbook.createElementNS(root.namespaceURI, root.prefix ? `${root.prefix}:calcPr` : 'calcPr');
    root.insertBefore(calculation, earlier.at(-1)!.nextSibling as Element | null);
  }
  calculation.setAttribute('fullCalcOnLoad', '1');
  files[WORKBOOK] = strToU8(new XMLSerializer().serializeToString(workbook));
}

export function editWorkbook(name: string, bytes: Uint8Array, tab: number, edits: readonly Edit[]): Uint8Array {
  const files = unzipSync(bytes);
  tabPaths(files).forEach((path, index) => {
    const xml = files[path] ? strFromU8(files[path]) : '';
    const splices = (index === tab ? editSplices(name, xml, edits) : []).concat(resultSplices(xml));
    if (splices.length > 0) files[path] = strToU8(spliced(xml, splices));
  });
  askToRecalculate(files);
  // A fixed time, so that the same changes give the same bytes.
  return zipSync(files, { mtime: new Date(2000, 0, 1, 12) });
}
