// What every call does with its options: checks them, copies them, and lays the command line's overrides on top.
import { host } from '../host/current-host.ts';
import { frozenCopy } from '../input/json.ts';
import { isPlainObject, quote } from '../input/messages.ts';
import type { Spec } from '../problem/problem.ts';
import { SETTING_NAMES, settingsIn, type Settings } from '../problem/settings.ts';

export interface Given {
  name: string | undefined;
  settings: Settings;
  params: object;
}

/** `own` are the call's other options, and `taken` the settings that it has. `--set` may change those `overridden`. */
export function readOptions<G>(
  where: string,
  spec: Pick<Spec<G>, 'params'>,
  options: { name?: string; params?: object },
  own: readonly string[],
  taken: readonly string[] = SETTING_NAMES,
  // A run's budget or trials mean something else than a measurement's.
  overridden: readonly string[] = taken === SETTING_NAMES ? taken : ['seed'],
): Given {
  const settings = settingsIn(where, options, ['name', 'params', ...own], taken);
  const { name, params = {} } = options;
  if (name !== undefined && (typeof name !== 'string' || name.trim() === '')) {
    throw new Error(`${where}: name must be some text, but is ${quote(name)}.`);
  }
  if (!isPlainObject(params)) throw new Error(`${where}: params must be an object, but is ${quote(params)}.`);
  const overrides = host().overrides(overridden, Object.keys(spec.params ?? {}));
  return {
    name,
    settings: settingsIn('--set', { ...settings, ...overrides.settings }, []),
    params: frozenCopy({ ...params, ...overrides.params }, 'params'),
  };
}
