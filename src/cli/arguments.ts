// Reads the values of flags. Each error here is wrong usage.
import { statSync } from 'node:fs';
import { InvalidArgumentError } from 'commander';
import { redisUrl } from '../cluster/redis-url.ts';
import type { Overrides } from '../host/host.ts';
import { messageOf } from '../input/messages.ts';
import { settingsIn } from '../problem/settings.ts';
import { isNotebook, NO_NOTEBOOK } from '../records/record.ts';

export const wholeNumber = (least: number, most: number) => (text: string) => {
  if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
  throw new InvalidArgumentError(`It must be a whole number from ${least} to ${most}.`);
};

export function notebookFile(path: string): string {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats?.isFile()) throw new InvalidArgumentError(stats ? 'It is not a file.' : 'There is no such file.');
  if (!isNotebook(path)) throw new InvalidArgumentError(NO_NOTEBOOK);
  return path;
}

// Notebooks and simulators inherit the environment, and may print it.
const password = process.env.GA_RUN_REDIS_PASSWORD;
delete process.env.GA_RUN_REDIS_PASSWORD;

export function redisFlag(text: string): string {
  try {
    return redisUrl('It', text, password);
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}

/** Errors of usage quote what was typed. */
export const withoutPasswords = (text: string): string => text.replace(/(?<=['=])[^']*:.*@/g, '…@');

/** JSON, or else the text itself. */
function valueOf(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return /^[-+]?\.?\d/.test(text) && Number.isFinite(Number(text)) ? Number(text) : text;
  }
}

export function addOverride(text: string, { settings, params }: Overrides = { settings: {}, params: {} }): Overrides {
  const [, isParam, name, value] = /^(params\.)?([^=]+)=([^]*)$/.exec(text) ?? [];
  if (!name) throw new InvalidArgumentError('Write it as population=100 or params.winRatio=0.3.');
  const given = { [name]: valueOf(value) };
  if (isParam) return { settings, params: { ...params, ...given } };
  try {
    return { settings: { ...settings, ...settingsIn('--set', given, []) }, params };
  } catch (error) {
    throw new InvalidArgumentError(messageOf(error));
  }
}
