// Changes to a file's text that keep all the rest of it.

/** A stretch of a text, and what takes its place. */
export interface Splice {
  start: number;
  end: number;
  text: string;
}

export function spliced(whole: string, splices: readonly Splice[]): string {
  let kept = 0;
  const parts = splices
    .toSorted((a, b) => a.start - b.start || a.end - b.end)
    .map(({ start, end, text }) => whole.slice(kept, ((kept = end), start)) + text);
  return parts.join('') + whole.slice(kept);
}
