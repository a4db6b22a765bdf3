// The YAML standard wants the later lines of `[ … ]` and of a text in quotes indented further than their key. Games' own
// readers do not, and Unity writes such texts, so these values are put on one line for the parser.

/** A line up to its value, where that starts with a bracket, a quote, or the sign of a block of text. */
const VALUE = /^( *)(?:- +)*(?:[^\s#'"[{][^:\r\n]*: +|"[^"\r\n]*": +|'[^'\r\n]*': +)?(?:[&!]\S+ +)*(?=['"[{|>])/gm;
const PART = /'[^']*(?:''[^']*)*'|"[^"\\]*(?:\\[^][^"\\]*)*"|#.*|[[\]{}]|[\s,:]+|[^\s,:[\]{}]+/y;

/** Every character keeps its offset. */
export function withValuesOnOneLine(text: string): string {
  const parts: string[] = [];
  let kept = 0;
  for (let found; (found = VALUE.exec(text));) {
    let at = found.index + found[0].length;
    if ('|>'.includes(text[at])) {
      const after = new RegExp(`[\\r\\n] {0,${found[1].length}}\\S|$`, 'g');
      after.lastIndex = at;
      VALUE.lastIndex = after.exec(text)!.index;
      continue;
    }
    parts.push(text.slice(kept, at));
    for (let [depth, isFirst] = [0, true]; at < text.length && (depth > 0 || isFirst); isFirst = false) {
      PART.lastIndex = at;
      const [part] = PART.exec(text)!;
      depth += Number(part === '[' || part === '{') - Number(part === ']' || part === '}');
      parts.push(part[0] === '#' ? ' '.repeat(part.length) : part.replace(/[\r\n]/g, ' '));
      at += part.length;
    }
    VALUE.lastIndex = kept = at;
  }
  return parts.join('') + text.slice(kept);
}
