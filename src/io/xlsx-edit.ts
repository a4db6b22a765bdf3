// Changes cells in a workbook's own XML. A library that read and wrote the whole would drop what it does not know,
// such as charts and comments.
import { posix } from 'node:path';
import { DOMParser, XMLSerializer, type Document, type Element } from '@xmldom/xmldom';
import { strFromU8, strToU8, unzipSync, zipSync } from 'fflate';
import { address, type Edit } from './sheet.ts';

const all = (within: Document | Element, tag: string): Element[] => [...within.getElementsByTagNameNS('*', tag)];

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

const columnOf = (cell: string): number =>
  [...cell.replace(/\d/g, '')].reduce((sum, letter) => 26 * sum + letter.charCodeAt(0) - 64, 0) - 1;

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
    childOf(childOf(cell, 'is'), 't').textContent = value;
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

export function editWorkbook(name: string, bytes: Uint8Array, sheet: string, edits: readonly Edit[]): Uint8Array {
  const files = unzipSync(bytes);
  const open = (path: string): Document => new DOMParser().parseFromString(strFromU8(files[path]), 'text/xml');
  const keep = (path: string, document: Document): void =>
    void (files[path] = strToU8(new XMLSerializer().serializeToString(document)));

  const workbook = open('xl/workbook.xml');
  const tab = all(workbook, 'sheet').find((one) => one.getAttribute('name') === sheet)!;
  const id = [...tab.attributes].find(({ localName }) => localName === 'id')!.value;
  const link = all(open('xl/_rels/workbook.xml.rels'), 'Relationship').find((one) => one.getAttribute('Id') === id)!;
  const path = posix.resolve('/xl', link.getAttribute('Target')!).slice(1);

  const document = open(path);
  const rows = byPlace(all(document, 'row'), (row) => Number(row) - 1);
  for (const edit of edits) setCell(name, rows.get(edit.row)!, edit);
  keep(path, document);
  askToRecalculate(workbook);
  keep('xl/workbook.xml', workbook);
  // A fixed time, so that the same changes give the same bytes.
  return zipSync(files, { mtime: new Date(2000, 0, 1, 12) });
}
