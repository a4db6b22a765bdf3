// Which game a simulator is: a hash of its options, its files and its program, and whether those still are as hashed.
import { resolve } from 'node:path';
import { digestOf } from '../../calls/digest.ts';
import type { Game } from '../../host/host.ts';
import { programAt } from '../../host/programs.ts';
import { fingerprintWith } from '../../records/fingerprint.ts';
import { openCache } from '../cache.ts';
import { fingerprintAt } from '../lead/provenance.ts';
import { stampOf, type LocalAspect } from '../stamps.ts';
import { fromNotebook, knownRead } from '../thread/reads.ts';
import { folder, options } from '../thread/state.ts';

export interface GameVersion {
  hash: string;
  isUnchanged(): boolean;
}

/**
 * Raise it when a game would be sent other bytes for the same input, or when keys or lines are made otherwise. Nothing
 * else in ga-run bears on an answer, so unlike the rest of the cache, answers are kept from one build to the next.
 */
const LAYOUT = 1;

/** A build may be gigabytes, so the first thread to hash it leaves the hash for the others. */
function contentOf(full: string, stamp: string, blanked: Game['blanked']): string {
  const [cache, key] = [openCache({ path: options.path, cache: 'use' }), ['content', full, stamp, blanked]];
  const known = cache.get<string>(key);
  if (known) return known;
  const hash = blanked
    ? fingerprintWith(new Map(blanked))(full)
    : fingerprintAt({ path: fromNotebook(full), aspect: 'content', stamp });
  if (stampOf(full, 'content') === stamp) cache.put(key, hash);
  return hash;
}

export function versionOf({ command, args, protocol, env, files, blanked }: Game): GameVersion {
  const stamped = (path: string, aspect: LocalAspect): { full: string; aspect: LocalAspect; stamp: string } => {
    const full = resolve(folder, path);
    return { full, aspect, stamp: knownRead(full, aspect)?.stamp ?? stampOf(full, aspect) };
  };
  const program = programAt(command, folder, env);
  const parts = [
    ...files.flatMap((path) => [stamped(path, 'content'), stamped(path, 'installed')]),
    ...(program ? [stamped(program, 'content')] : []),
  ];
  const hashes = parts.map(({ full, aspect, stamp }) =>
    aspect === 'content' ? contentOf(full, stamp, blanked) : stamp,
  );
  return {
    hash: digestOf([LAYOUT, command, args, protocol, files, hashes, ...Object.entries(env).sort()]),
    isUnchanged: () => parts.every(({ full, aspect, stamp }) => stampOf(full, aspect) === stamp),
  };
}
