// How soon the what-if sliders answer in a browser, with 60 traits.
import { pathToFileURL } from 'node:url';
import { launchChromium } from '../support/programs.ts';
import { notebook, project } from '../support/project.ts';
import { atMost, median, quantile } from './support.ts';

const SIXTY = notebook({
  Explain: `import { explain } from 'ga-run';
const lean = (x: readonly number[], from: number) => x.reduce((all, value, i) => all + (value - 0.5) / (1 + ((i + from) % 60)), 0);
await explain(problem({
  genome: gene.array(gene.real(0, 1), 60),
  fitness: (x, { rng }) => ({ won: rng.chance(0.5 + lean(x, 0) / 5), seconds: rng.normal(60 + 9 * lean(x, 20), 5), gold: rng.normal(lean(x, 40), 1) }),
  goal: { won: between(0.4, 0.6), seconds: between(55, 65), gold: between(-1, 1) },
}), new Array(60).fill(0.5), { budget: 100_000 });`,
});

/** Runs in the page. Every slider is moved in turn, and each time counts up to the end of the new layout. */
const TIMES = `[...document.querySelectorAll('.slider [type=range]')].flatMap((slider) => [0.2, 0.45, 0.55].map((to) => {
  const start = performance.now();
  slider.value = to;
  slider.dispatchEvent(new Event('input'));
  document.body.getBoundingClientRect();
  return performance.now() - start;
}))`;

export async function sliders() {
  const { run, path } = project({ 'a.ga-run': SIXTY });
  await run('report', 'a.ga-run', '-o', 'page.html');
  const browser = await launchChromium();
  try {
    const page = await browser.newPage();
    await page.goto(pathToFileURL(path('page.html')).href);
    await page.waitForFunction(`document.querySelectorAll('.slider').length === 60`);
    const times = await page.evaluate(TIMES);
    const detail = `median ${median(times).toFixed(1)}, worst ${Math.max(...times).toFixed(1)}`;
    return [atMost('a slider of 60 answers, 95th percentile, ms', quantile(times, 0.95), 16, detail)];
  } finally {
    await browser.close();
  }
}
