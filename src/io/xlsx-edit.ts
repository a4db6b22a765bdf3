// Changes cells in a workbook's own XML. A library that read and wrote the whole would drop what it does not know,
// such as charts and comments.
import { XMLSerializer, type Document, type Element } from '@xmldom/xmldom';
import { strToU8, unzipSync, zipSync } from 'fflate';
import { address, type Edit } from './sheet.ts';
import { all, columnOf, openPart, tabPaths, WORKBOOK } from './xlsx-parts.ts';

function childOf(parent: Element, tag: string, before: Element | null = null): Element {
  const child = parent.ownerDocument!.createElementNS(
    parent.namespaceURI,
    parent.prefix ? `${parent.prefix}:${tag}` : tag,
  );
  parent.insertBefore(child, before);
  return child;
}

/** A row or a cell without an address follows the one before it. */
function byPlace(elements: Element[], placeOf: (address: string) => number): Map<number, Element> {
  let place = -1;
  return new Map(
    elements.map((element) => [
      (place = element.hasAttribute('r') ? placeOf(element.getAttribute('r')!) : place + 1),
      element,
    ]),
  );
}

/** XML cannot hold control characters. A workbook spells them _x0001_, and so must guard text that looks like that. */
const escaped = (text: string): string =>
  text.replace(
    /[^\t\n -\uFFFD]|_(?=x[\dA-Fa-f]{4}_)/g,
    (sign) => `_x${sign.charCodeAt(0).toString(16).toUpperCase().padStart(4, '0')}_`,
  );

function setCell(name: string, row: Element, { row: line, column, value }: Edit): void {
  const cells = byPlace(all(row, 'c'), columnOf);
  const cell = cells.get(column) ?? childOf(row, 'c', [...cells].find(([at]) => at > column)?.[1]);
  if (all(cell, 'f').length > 0)
    throw new Error(`${name}, cell ${address(line, column)} holds a formula, which a new value would destroy.`);
  cell.setAttribute('r', address(line, column));
  cell.removeAttribute('t');
  while (cell.firstChild) cell.removeChild(cell.firstChild);
  if (typeof value === 'string') {
    cell.setAttribute('t', 'inlineStr');
    const text = childOf(childOf(cell, 'is'), 't');
    text.setAttribute('xml:space', 'preserve');
    text.textContent = escaped(value);
  } else if (value !== null) {
    if (typeof value === 'boolean') cell.setAttribute('t', 'b');
    childOf(cell, 'v').textContent = String(Number(value));
  }
}

/** Formulas keep their old results until a spreadsheet opens the file, which this makes compute them anew. */
function askToRecalculate(workbook: Document): void {
  const root = workbook.documentElement!;
  const earlier = ['sheets', 'functionGroups', 'externalReferences', 'definedNames']
    .flatMap((tag) => all(root, tag))
    .at(-1)!;
  (all(root, 'calcPr')[0] ?? childOf(root, 'calcPr', earlier.nextSibling as Element | null)).setAttribute(
    'fullCalcOnLoad',
    '1',
  );
}

export function editWorkbook(name: string, bytes: Uint8Array, tab: number, edits: readonly Edit[]): Uint8Array {
  const files = unzipSync(bytes);
  const keep = (path: string, document: Document): void =>
    void (files[path] = strToU8(new XMLSerializer().serializeToString(document)));

  const path = tabPaths(files)[tab];
  const document = openPart(files, path);
  const rows = byPlace(all(document, 'row'), (row) => Number(row) - 1);
  for (const edit of edits) setCell(name, rows.get(edit.row)!, edit);
  keep(path, document);
  const workbook = openPart(files, WORKBOOK);
  askToRecalculate(workbook);
  keep(WORKBOOK, workbook);
  // A fixed time, so that the same changes give the same bytes.
  return zipSync(files, { mtime: new Date(2000, 0, 1, 12) });
}
