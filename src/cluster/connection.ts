// The line to Redis. Its URL may hold a password, so only `label` is ever printed.
import { Redis } from 'ioredis';

export interface Line {
  redis: Redis;
  label: string;
}

/** Fails at once if Redis cannot be reached; once it has been, waits for it whenever it goes away. */
export async function connect(url: string, notify: (text: string) => void): Promise<Line> {
  const { protocol, host } = new URL(url);
  const label = `${protocol}//${host}`;
  let state: 'new' | 'up' | 'down' = 'new';
  let cause = '';
  const redis = new Redis(url, {
    lazyConnect: true,
    maxRetriesPerRequest: null,
    disconnectTimeout: 50,
    retryStrategy: (times) => (state === 'new' ? null : Math.min(100 * times, 2000)),
  });
  redis.on('error', ({ message, code }: NodeJS.ErrnoException) => (cause ||= message || String(code)));
  redis.on('reconnecting', () => {
    if (state === 'up') notify(`The connection to ${label} is lost. Waiting for it to come back.`);
    state = 'down';
  });
  redis.on('ready', () => (state = 'up'));
  try {
    await redis.connect();
    if (cause) throw new Error(cause);
  } catch {
    redis.disconnect();
    throw new Error(`Cannot use Redis at ${label}: ${cause || 'it closed the connection'}`);
  }
  return { redis, label };
}
