// The user's settings for running notebooks. A Redis password is kept in the system's secret store, never among them.
import * as vscode from 'vscode';
import { redisUrl, remoteAt } from '../cluster/redis-url.ts';
import { requireWhole } from '../input/messages.ts';
import { LEAST_MEMORY_MB } from '../kernel/process/memory.ts';
import { MOST_WORKERS, type Request } from '../kernel/run-notebook.ts';

const PASSWORD = 'redisPassword';

let secrets: vscode.SecretStorage;

async function askPassword(): Promise<void> {
  const password = await vscode.window.showInputBox({
    prompt: 'The Redis password; empty to forget it',
    password: true,
  });
  if (password !== undefined) await (password ? secrets.store(PASSWORD, password) : secrets.delete(PASSWORD));
}

export function registerSettings(storage: vscode.SecretStorage): vscode.Disposable[] {
  secrets = storage;
  return [vscode.commands.registerCommand('ga-run.setRedisPassword', askPassword)];
}

async function withPassword(text: string): Promise<string> {
  const setting = 'The setting ga-run.redis';
  if (new URL(redisUrl(setting, text)).password)
    throw new Error('Take the password out of the setting ga-run.redis, and give it to "ga-run: Set Redis Password".');
  return redisUrl(setting, text, await secrets.get(PASSWORD));
}

export async function computingOptions({
  uri,
}: vscode.NotebookDocument): Promise<Pick<Request, 'workers' | 'memoryMb' | 'connect'>> {
  const settings = vscode.workspace.getConfiguration('ga-run', uri);
  const [workers, memoryMb] = ['workers', 'memoryMb'].map((name) => settings.get<number>(name) || undefined);
  requireWhole('The setting ga-run.workers', workers ?? 1, 1, MOST_WORKERS);
  requireWhole('The setting ga-run.memoryMb', memoryMb ?? LEAST_MEMORY_MB, LEAST_MEMORY_MB, 1_000_000);
  const redis = settings.get<string>('redis');
  return { workers, memoryMb, connect: remoteAt(redis && (await withPassword(redis))) };
}
