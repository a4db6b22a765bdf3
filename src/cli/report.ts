// `ga-run report`: writes a notebook as one HTML page.
import { resolve } from 'node:path';
import { openNotebook } from '../actions/open.ts';
import { reportPath, storedViews, viewsOfEvents, writeReport } from '../actions/report.ts';
import { isLasting, type LastingEvent } from '../kernel/stored-outputs.ts';
import { EXIT, faultText, runInTerminal } from './run.ts';
import { say } from './terminal.ts';

/** Runs the notebook only if it has neither outputs nor records. */
export async function report(file: string, { output = reportPath(file) }: { output?: string }): Promise<number> {
  const notebook = openNotebook(file);
  let views = await storedViews(notebook);
  if (views.every(({ isGap }) => isGap)) {
    const events: LastingEvent[] = [];
    // As with --json, the log goes to stderr.
    const result = await runInTerminal(notebook, { json: true }, (event) => isLasting(event) && events.push(event));
    if (result.status !== 'done') return (say(faultText(result, notebook, file)!), EXIT[result.status]);
    views = viewsOfEvents(events);
  }
  await writeReport(notebook, views, resolve(output));
  console.log(`Wrote ${output}`);
  return EXIT.done;
}
