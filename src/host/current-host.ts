// The host that the library is running in: the plain one, until a kernel installs its own.
import type { Host } from './host.ts';
import { plainHost } from './plain-host.ts';

let current: Host = plainHost;

export const host = (): Host => current;

export function installHost(installed: Host): void {
  current = installed;
}
