import { createHash } from 'node:crypto';

/** The first half of a SHA-256 over JSON values. */
export function digestOf(parts: Iterable<unknown>): string {
  const hash = createHash('sha256');
  for (const part of parts) hash.update(`${JSON.stringify(part)}\n`);
  return hash.digest('hex').slice(0, 32);
}

/** Rises whenever a seed would give other results than in the last release. */
export const ENGINE = 1;
