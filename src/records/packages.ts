// The npm packages that a notebook imports, as their manifests describe them.
import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { MISSING, shortHash } from './fingerprint.ts';

export interface Manifest {
  /** Through any link, as Node would look for it. */
  path: string;
  name: string;
  version: string;
  dependencies: string[];
  /** It declares that loading it changes nothing outside it. */
  isPure: boolean;
}

const IN = ' in ';

/** Takes the place of a name, for a package that is looked for from another folder than the notebook's. */
export const packageKey = (name: string, folder: string): string => name + IN + folder;

export function manifestOf(name: string, from: string): Manifest | undefined {
  const at = name.indexOf(IN);
  if (at >= 0) return manifestOf(name.slice(0, at), join(from, name.slice(at + IN.length)));
  const path = join(from, 'node_modules', name, 'package.json');
  if (!existsSync(path)) return dirname(from) === from ? undefined : manifestOf(name, dirname(from));
  const { version, dependencies, peerDependencies, optionalDependencies, sideEffects } = JSON.parse(
    readFileSync(path, 'utf8'),
  ) as Record<string, object | undefined> & { sideEffects?: unknown };
  // Optional ones are installed by platform.
  const needed = Object.keys({ ...dependencies, ...peerDependencies }).filter(
    (other) => other !== 'ga-run' && !Object.hasOwn(optionalDependencies ?? {}, other),
  );
  return { path, name, version: String(version), dependencies: needed, isPure: sideEffects === false };
}

/** The package first, and then all that it depends on, however indirectly. */
export function manifestsOf(name: string, from: string): Manifest[] {
  const found = new Map<string, Manifest>();
  const queue = [{ name, from }];
  for (const next of queue) {
    const manifest = manifestOf(next.name, next.from);
    const home = manifest && realpathSync(dirname(manifest.path));
    if (!manifest || found.has(home!)) continue;
    found.set(home!, manifest);
    queue.push(...manifest.dependencies.map((other) => ({ name: other, from: home! })));
  }
  return [...found.values()];
}

const USING = ' using ';

/** Such as "1.2.3", or with a hash of the versions that it depends on, "1.2.3 using 9f2c…". */
export function versionOf(name: string, from: string): string {
  const [own, ...others] = manifestsOf(name, from);
  const versions = [...new Set(others.map((other) => `${other.name} ${other.version}`))].sort();
  return (own?.version ?? MISSING) + (others.length > 0 ? USING + shortHash(versions) : '');
}

export const ownVersion = (version: string): string => version.split(USING)[0];
