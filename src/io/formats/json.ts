// Reads JSON. Games' own readers often take comments and a comma after the last item, so this one does.
import { printParseErrorCode, visit } from 'jsonc-parser/lib/esm/main.js';
import { lineAt } from '../../host/files.ts';
import { DEEPEST, group, malformed, tooDeep, type Node, type Reader } from './tree.ts';

export const read: Reader = (path, text) => {
  const open = [group(0)];
  let key: Pick<Node, 'name' | 'nameAt'> | undefined;
  function add(node: Node): void {
    open.at(-1)!.children!.push(Object.assign(node, key));
    key = undefined;
  }
  const begin = (isList: boolean) => (start: number) => {
    const node = group(start, { isList });
    add(node);
    if (open.push(node) > DEEPEST) throw tooDeep(path);
  };
  const end = (offset: number): void => void (open.pop()!.end = offset + 1);
  visit(
    text,
    {
      onObjectBegin: begin(false),
      onArrayBegin: begin(true),
      onObjectEnd: end,
      onArrayEnd: end,
      onObjectProperty: (name, nameAt) => void (key = { name, nameAt }),
      onLiteralValue: (value: Node['value'], start, length) => add({ start, end: start + length, value }),
      onError(code, offset) {
        const cause = printParseErrorCode(code).replace(/\B[A-Z]/g, ' $&');
        throw malformed(path, 'JSON', cause.toLowerCase(), lineAt(text, offset));
      },
    },
    { allowTrailingComma: true },
  );
  return open[0].children!;
};
