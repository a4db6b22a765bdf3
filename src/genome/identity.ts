// A text by which two values of a gene are known to be the same, though the items of their lists come in another order.
import type { Kind } from './kind.ts';

export function identityOf<T>(kind: Kind<T>, value: T): string {
  if (!kind.map) return JSON.stringify(value);
  const [placed, unplaced]: string[][] = [[], []];
  kind.map(value, (partKind, part, key) => ((key === null ? unplaced : placed).push(identityOf(partKind, part)), part));
  const variant = kind.space.type === 'variants' ? (value as { kind: string }).kind : '';
  return `${variant}(${placed.join()}${unplaced.sort().join()})`;
}
