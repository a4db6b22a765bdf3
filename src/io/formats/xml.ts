// Reads XML. Like most games' own readers, it asks only that the tags match.
import { QuoteType, Tokenizer } from 'htmlparser2';
import { lineAt } from '../../host/files.ts';
import { group, malformed, type Node, type Reader } from './tree.ts';

export const read: Reader = (path, text) => {
  const root = group(0);
  const open = [{ node: root, at: 0 }];
  let attribute: Node & { value: string };
  const fault = (cause: string, at: number): Error => malformed(path, 'XML', cause, lineAt(text, at));

  /** An element's text runs from its first sign that is no space to its last. */
  function addText(piece: string, start: number, end: number): void {
    const { node } = open.at(-1)!;
    const isBlank = piece.trim() === '';
    if (isBlank && node.value === undefined) return;
    if (node.value === undefined) node.start = start + piece.length - piece.trimStart().length;
    if (!isBlank) node.end = end - (piece.length - piece.trimEnd().length);
    node.value = `${node.value ?? ''}${piece}`;
  }

  function close(): void {
    const { node } = open.pop()!;
    if (typeof node.value === 'string') node.value = node.value.trim();
  }

  const tokenizer = new Tokenizer(
    { xmlMode: true },
    {
      onopentagname(start, end) {
        const node = group(start, { name: text.slice(start, end), mayRepeat: true });
        open.at(-1)!.node.children!.push(node);
        open.push({ node, at: start });
      },
      onattribname: (start, end) => (attribute = { name: text.slice(start, end), start: end, end, value: '' }),
      onattribdata: (start, end) => (attribute.value += text.slice(start, end)),
      onattribentity: (code) => (attribute.value += String.fromCodePoint(code)),
      onattribend(quote, end) {
        if (quote !== QuoteType.NoValue) Object.assign(attribute, { start: text.indexOf('=', attribute.end) + 1, end });
        open.at(-1)!.node.children!.push(attribute);
      },
      ontext: (start, end) => addText(text.slice(start, end), start, end),
      ontextentity: (code, end) => addText(String.fromCodePoint(code), end - 1, end),
      oncdata: (start, end, more) => addText(text.slice(start, end - more), start, end - more),
      onselfclosingtag: close,
      onclosetag(start, end) {
        const [name, wanted] = [text.slice(start, end), open.at(-1)!.node.name];
        if (name !== wanted)
          throw fault(`</${name}> stands where ${wanted ? `<${wanted}>` : 'nothing'} is open`, start);
        close();
      },
      onend() {
        const { node, at } = open.at(-1)!;
        if (node !== root) throw fault(`nothing closes the <${node.name}>`, at);
      },
      onopentagend() {},
      oncomment() {},
      ondeclaration() {},
      onprocessinginstruction() {},
    },
  );
  tokenizer.write(text);
  tokenizer.end();
  return [group(0, { children: root.children })];
};
