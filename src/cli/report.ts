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
  const stored = await storedViews(notebook);
  const events: LastingEvent[] = [];
  if (!stored.isWhole && stored.views.length === 0) {
    // As with --json, the log goes to stderr.
    const result = await runInTerminal(notebook, { json: true }, (event) => isLasting(event) && events.push(event));
    if (result.status !== 'done') return (say(faultText(result, notebook, file)!), EXIT[result.status]);
  } else if (!stored.isWhole)
    say("This report has the records alone. For the notebook's own tables and charts too, run it first.");
  writeReport(notebook, [...stored.views, ...viewsOfEvents(events)], resolve(output));
  console.log(`Wrote ${output}`);
  return EXIT.done;
}
