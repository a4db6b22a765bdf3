// Keys take it that `Math.max` and the like change nothing. Code that replaces one is seen only as it runs.
import { stats } from '../../calls/stats.ts';
import * as gene from '../../genome/gene.ts';
import { GLOBALS } from './built-ins.ts';

function builtIns(): unknown[] {
  const globals = GLOBALS.map((name) => Reflect.get(globalThis, name) as { prototype?: object });
  const owners = [gene, stats, ...globals, ...globals.flatMap(({ prototype }) => (prototype ? [prototype] : []))];
  return owners.flatMap((owner) =>
    Reflect.ownKeys(owner).flatMap((key) => {
      const { value, get } = Object.getOwnPropertyDescriptor(owner, key)! as { value?: unknown; get?: unknown };
      return key !== 'random' && typeof (value ?? get) === 'function' ? [value ?? get] : [];
    }),
  );
}

let before: unknown[] = [];

export const noteBuiltIns = (): void => void (before = builtIns());

export function areBuiltInsIntact(): boolean {
  const now = builtIns();
  return now.length === before.length && now.every((one, i) => one === before[i]);
}
