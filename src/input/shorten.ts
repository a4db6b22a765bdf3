// Shortens names so that they can still be told apart.

/** How many characters all of them start with, back to the start of a word where that loses little. */
function sharedStart(names: readonly string[][]): number {
  const length = names[0].findIndex((letter, i) => names.some((name) => name[i] !== letter));
  const shared = length < 0 ? names[0].length : length;
  const word = names[0].slice(0, shared).findLastIndex((letter) => /[^\p{L}\p{N}]/u.test(letter)) + 1;
  return shared - word < 8 ? word : shared - 4;
}

/** Each has at most about `most` characters. Names that begin alike keep their start, and the part where they differ. */
export function shortened(names: readonly string[], most: number): string[] {
  const letters = names.map((name) => [...name]);
  const cut = (name: readonly string[], room: number): string =>
    name.length > room ? `${name.slice(0, room - 1).join('')}…` : name.join('');
  const plain = letters.map((name) => cut(name, most));
  const short = letters.map((name, i) => {
    const alike = letters.filter((_, other) => plain[other] === plain[i]);
    if (alike.length === 1) return plain[i];
    const head = Math.floor(most / 3);
    return cut(name, head) + cut(name.slice(sharedStart(alike)), most - head);
  });
  return short.map((name, i) => (short.indexOf(name) === short.lastIndexOf(name) ? name : `${i + 1}: ${name}`));
}
