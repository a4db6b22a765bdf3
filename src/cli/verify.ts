// `ga-run verify`: prints what recomputing each notebook's records found.
import { openNotebook } from '../actions/open.ts';
import { remoteAt } from '../cluster/redis-url.ts';
import { messageOf } from '../input/messages.ts';
import { findingText, passes, verifyNotebook, type FileFinding, type Finding } from '../kernel/verify.ts';
import { harmless } from '../views/text.ts';
import { EXIT, faultText, interruption, type Flags } from './run.ts';
import { openTerminal, printJson, say } from './terminal.ts';

interface Verified {
  notebook: string;
  error?: string;
  records: Finding[];
  files: FileFinding[];
}

async function verifyOne(file: string, flags: Flags): Promise<Verified> {
  const terminal = openTerminal({ quiet: true });
  try {
    const notebook = openNotebook(file);
    const request = {
      ...notebook,
      workers: flags.workers,
      memoryMb: flags.memory,
      connect: remoteAt(flags.redis),
      signal: interruption(),
      onEvent: terminal.onEvent,
    };
    const { findings, files, result } = await verifyNotebook(request);
    return { notebook: file, error: faultText(result, notebook, file), records: findings, files };
  } catch (error) {
    return { notebook: file, error: messageOf(error), records: [], files: [] };
  } finally {
    terminal.close();
  }
}

export async function verify(files: string[], flags: Flags): Promise<number> {
  const notebooks: Verified[] = [];
  for (const file of files) {
    if (interruption().aborted) break;
    const verified = await verifyOne(file, flags);
    const lines = [...verified.records, ...verified.files].map((finding) => `  ${findingText(finding)}`);
    if (!flags.json) console.log(harmless([file, ...(lines.length > 0 ? lines : ['  no records'])].join('\n')));
    if (verified.error) say(verified.error);
    notebooks.push(verified);
  }
  const holds = notebooks.every((one) => !one.error && [...one.records, ...one.files].every(passes));
  const status = interruption().aborted ? 'stopped' : holds ? 'done' : 'failed';
  if (flags.json) printJson({ status, notebooks });
  return EXIT[status];
}
