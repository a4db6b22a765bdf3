// Checks a Redis URL, and gives a run its way to connect there. BullMQ is loaded only when a run does.
import type { Request } from '../kernel/run-notebook.ts';

/** The URL with the password in it, if one is given apart. The error never repeats the text. */
export function redisUrl(what: string, text: string, password = ''): string {
  // Unescaped in a password, these would make a part of it pass for the host.
  const url = URL.canParse(text) && !/[#?]/.test(text) ? new URL(text) : undefined;
  if (!url?.hostname || !['redis:', 'rediss:'].includes(url.protocol) || !/^\/?\d*$/.test(url.pathname))
    throw new Error(
      `${what} must be a URL such as redis://host:6379 or rediss://host:6380, with any password %-escaped.`,
    );
  url.password ||= encodeURIComponent(password);
  return url.href;
}

export const remoteAt = (url: string | undefined): Request['connect'] =>
  url ? async (notify) => (await import('./submitter.ts')).openSubmitter(url, notify) : undefined;
