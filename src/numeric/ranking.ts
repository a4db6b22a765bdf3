// Choosing the best of a list, or of several.

/** The `wanted` items with the highest rating, best first. */
export const highest = <T>(items: readonly T[], wanted: number, rate: (item: T) => number): T[] =>
  items
    .map((item) => ({ item, rating: rate(item) }))
    .sort((a, b) => b.rating - a.rating || 0)
    .slice(0, wanted)
    .map(({ item }) => item);

/** The first of each list, then the second of each, and so on, each once. */
export function inTurns<T>(lists: readonly (readonly T[])[], wanted = Infinity): T[] {
  const taken = new Set<T>();
  for (let i = 0; lists.some((list) => i < list.length); i++)
    for (const list of lists) if (i < list.length) taken.add(list[i]);
  return [...taken].slice(0, wanted);
}
