// The connection to Redis. Its URL may hold a password, so only `label` is ever printed.
import { isIP } from 'node:net';
import { Cluster, Redis, type RedisOptions } from 'ioredis';
import { keysOf, type Keys } from './keys.ts';

export interface Connection {
  redis: Redis | Cluster;
  label: string;
  keys: Keys;
  /** For BullMQ's classes. */
  options: { connection: Redis | Cluster; prefix: string; skipVersionCheck: boolean };
}

const pause = (times: number): number => Math.min(100 * times, 2000);

/** The error of a command, or nothing. */
const refusalOf = (reply: Promise<unknown>): Promise<string> =>
  reply.then(
    () => '',
    ({ message }: Error) => message,
  );

/** Fails at once if Redis cannot be reached; once it has been, waits for it whenever it goes away. */
export async function connect(url: string, notify: (text: string) => void): Promise<Connection> {
  const { protocol, host, hostname, port, username, password } = new URL(url);
  const [label, name] = [`${protocol}//${host}`, hostname.replace(/^\[|\]$/g, '')];
  const common: RedisOptions = {
    maxRetriesPerRequest: null,
    disconnectTimeout: 50,
    // A host that serves many databases tells them apart by the server's name.
    ...(protocol === 'rediss:' && { tls: { servername: isIP(name) ? undefined : name } }),
  };

  async function open<C extends Redis | Cluster>(make: (retry: (times: number) => number | null) => C): Promise<C> {
    let state: 'new' | 'up' | 'down' = 'new';
    let cause = '';
    const client = make((times) => (state === 'new' ? null : pause(times)));
    client.on('error', ({ message, code }: NodeJS.ErrnoException) => (cause ||= message || String(code)));
    client.on('reconnecting', () => {
      if (state === 'up') notify(`The connection to ${label} is lost. Waiting for it to come back.`);
      state = 'down';
    });
    client.on('ready', () => (state = 'up'));
    try {
      await client.connect();
      if (cause) throw new Error(cause);
      return client;
    } catch {
      client.disconnect();
      throw new Error(`Cannot use Redis at ${label}: ${cause || 'it closed the connection'}`);
    }
  }

  const node = await open((retryStrategy) => new Redis(url, { ...common, lazyConnect: true, retryStrategy }));
  const plain = keysOf(false);
  const isSharded = (await refusalOf(node.exists(plain.blob(''), plain.answer('')))).startsWith('CROSSSLOT');
  // An ACL may forbid INFO, from which BullMQ would learn the version.
  const skipVersionCheck = (await refusalOf(node.info('server'))) !== '';
  let redis: Redis | Cluster = node;
  // Some proxies shard their keys and still speak as one server.
  if (isSharded && (await refusalOf(node.cluster('SLOTS'))) === '') {
    node.disconnect();
    const login = { username: decodeURIComponent(username), password: decodeURIComponent(password) };
    redis = await open(
      (clusterRetryStrategy) =>
        new Cluster([{ host: name, port: Number(port || 6379) }], {
          lazyConnect: true,
          clusterRetryStrategy,
          redisOptions: { ...common, ...login },
        }),
    );
  }
  const keys = keysOf(isSharded);
  return { redis, label, keys, options: { connection: redis, prefix: keys.queuePrefix, skipVersionCheck } };
}
