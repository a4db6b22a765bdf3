// A run as the terminal shows it: the notebook's log on stdout, and progress and summaries on stderr.
import { SingleBar } from 'cli-progress';
import { createViewer } from '../actions/event-views.ts';
import type { KernelEvent } from '../kernel/events.ts';
import { harmless, viewText } from '../views/text.ts';

export const say = (text: string): void => void process.stderr.write(`${harmless(text)}\n`);

export const printJson = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);

/** Where stderr is no terminal, a line of progress comes this often. */
const LINE_MS = 10_000;

export interface Terminal {
  onEvent(event: KernelEvent): void;
  close(): void;
}

/** With `json`, stdout is kept free. `quiet` leaves progress and warnings. */
export function openTerminal({ json = false, quiet = false }): Terminal {
  const viewOf = createViewer();
  const bar = new SingleBar({
    format: (_, { progress }, { text }: { text: string }) => lineOf(progress, text),
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  const warned = new Set<string>();
  let lastLine = performance.now();

  function lineOf(share: number, text: string): string {
    const done = Math.round(20 * share);
    return `${'█'.repeat(done)}${'░'.repeat(20 - done)} ${harmless(text)}`.slice(0, (process.stderr.columns || 80) - 1);
  }

  function progress(share: number, text: string): void {
    if (bar.isActive) bar.update(share, { text });
    else if (process.stderr.isTTY) bar.start(1, share, { text });
    else if (performance.now() - lastLine > LINE_MS) [lastLine] = [performance.now(), say(text)];
  }

  return {
    onEvent(event) {
      const view = viewOf(event);
      if (event.type === 'progress') return view && progress(event.share, `${event.name}: ${view.head!.status}`);
      bar.stop();
      if (event.type === 'warning') warned.add(event.text);
      if (quiet && event.type !== 'warning' && event.type !== 'note') return;
      if (event.type === 'log') process[json ? 'stderr' : event.stream].write(event.text);
      if (!view) return;
      const blocks = view.blocks.filter((block) => !view.head || block.type !== 'sentence' || !warned.has(block.text));
      say(`${viewText({ ...view, blocks })}\n`);
    },
    close: () => bar.stop(),
  };
}
