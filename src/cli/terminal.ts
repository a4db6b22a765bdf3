// A run as the terminal shows it: the notebook's log on stdout, and progress and summaries on stderr.
import { SingleBar } from 'cli-progress';
import { createViewer, stoppedView } from '../actions/event-views.ts';
import type { KernelEvent, ProgressEvent } from '../kernel/events.ts';
import { clamp } from '../numeric/math.ts';
import { harmless, viewText } from '../views/text.ts';
import type { View } from '../views/view.ts';

export const say = (text: string): void => void process.stderr.write(`${harmless(text)}\n`);

export const printJson = (value: unknown): void => void process.stdout.write(`${JSON.stringify(value, null, 2)}\n`);

/** Where stderr is no terminal, a line of progress comes this often. */
const LINE_MS = 10_000;
const BAR = { most: 20, least: 6 };

/** The bar gives way first, and then all but the last of `texts`, which are ever shorter, so that the time left shows. */
export function progressLine(share: number, texts: readonly string[], width: number): string {
  const text = harmless(texts.find((one) => one.length + 1 + BAR.least <= width) ?? texts.at(-1)!);
  const size = clamp(width - text.length - 1, BAR.least, BAR.most);
  const done = Math.round(size * share);
  return `${'█'.repeat(done)}${'░'.repeat(size - done)} ${text}`.slice(0, width);
}

export interface Terminal {
  onEvent(event: KernelEvent): void;
  /** After Ctrl+C: shows what the call that was under way has found, and gives its last event. */
  showStopped(): ProgressEvent | undefined;
  close(): void;
}

/** With `json`, stdout is kept free. `quiet` leaves progress and warnings. */
export function openTerminal({ json = false, quiet = false }): Terminal {
  const viewOf = createViewer();
  const bar = new SingleBar({
    format: (_, { progress }, { texts }: { texts: string[] }) =>
      progressLine(progress, texts, (process.stderr.columns || 80) - 1),
    clearOnComplete: true,
    linewrap: true,
    gracefulExit: false,
  });
  const warned = new Set<string>();
  let lastLine = performance.now();
  let live: ProgressEvent | undefined;

  function progress(event: ProgressEvent, { status, progress: brief }: NonNullable<View['head']>): void {
    const { name, share, pace } = event;
    const texts = [`${name}: ${status}`, `${name}: ${brief!.text}`, brief!.text];
    const isFirstPace = pace && !live?.pace && 1000 * (pace.left ?? Infinity) > LINE_MS;
    live = event;
    if (bar.isActive) bar.update(share, { texts });
    else if (process.stderr.isTTY) bar.start(1, share, { texts });
    else if (isFirstPace || performance.now() - lastLine > LINE_MS) [lastLine] = [performance.now(), say(texts[0])];
  }

  function print(view: View): void {
    const blocks = view.blocks.filter((block) => !view.head || block.type !== 'sentence' || !warned.has(block.text));
    say(`${viewText({ ...view, blocks })}\n`);
  }

  return {
    onEvent(event) {
      const view = viewOf(event);
      if (event.type === 'progress') return progress(event, view!.head!);
      if (event.type === 'result') live = undefined;
      bar.stop();
      if (event.type === 'warning') warned.add(event.text);
      if (quiet && event.type !== 'warning' && event.type !== 'note') return;
      if (event.type === 'log') process[json ? 'stderr' : event.stream].write(event.text);
      if (view) print(view);
    },
    showStopped() {
      bar.stop();
      if (live) print(stoppedView(live));
      return live;
    },
    close: () => bar.stop(),
  };
}
