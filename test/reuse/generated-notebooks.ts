// Random notebooks full of shared state, and random edits of them.
import fc from 'fast-check';

/** Loading either one does something, and the first keeps state behind a function and a getter. */
export const FILES = {
  'state.js': `globalThis.loads = 1;
export const shared = { n: 1, get next() { return ++this.n; } };
export const bump = (one) => ++one.n;
export function spy(one) { let n = one.n; Object.defineProperty(one, 'n', { get: () => n + ++globalThis.loads % 2, set(to) { n = to; }, enumerable: true, configurable: true }); }`,
  'loads.js': 'globalThis.loads += 10;',
};

const HEAD = `import { evolve, gene, measure, problem, show, target } from 'ga-run';
import { bump, shared, spy } from './state.js';
import './state.js';
const box = { n: 1 }, list = [1];
let count = 1;`;

/** What is declared from the start, by its sort. */
const FIRST = {
  object: ['box', 'shared'],
  list: ['list'],
  number: ['1'],
  variable: ['count'],
  action: [],
  game: [],
  run: [],
};

const game = (reads, more = '') =>
  `problem({ genome: gene.int(0, 9), deterministic: true, fitness: (x) => x + 10 * globalThis.loads + ${reads}${more} })`;

/** Each gives a statement. `$sort` stands for an earlier name of that sort, `@` for its own name and `#` for a digit. */
const TEMPLATES = [
  ['number', 'const @ = #;'],
  ['number', 'const @ = $number + #;'],
  ['number', 'const @ = $object.n;'],
  ['number', 'const @ = $variable * #;'],
  ['number', 'const { n: @ = # } = $object;'],
  ['number', 'const @ = { ...$object }.n;'],
  ['number', 'const @ = JSON.stringify($object).length;'],
  ['number', 'const @ = +`${$object}`.length;'],
  ['number', 'const @ = Math.max(...$list, #);'],
  ['number', 'const @ = $list.map((one) => one + $number).length;'],
  ['number', 'const @ = $list.map($action).length;'],
  ['number', 'const @ = $list.push(#);'],
  ['number', 'const @ = $action();'],
  ['number', 'const @ = shared.next;'],
  ['number', 'const @ = bump($object);'],
  ['number', 'const @ = Math.floor(Math.random() * 9);'],
  ['number', 'const @ = $run.best.genome;'],
  ['number', 'const @ = $run.trials;'],
  ['variable', 'let @ = #;'],
  ['object', 'const @ = { n: # };'],
  ['object', 'const @ = $object;'],
  ['object', 'const @ = { inner: $object }.inner;'],
  ['object', 'const [@] = [$object];'],
  ['object', 'const @ = { get n() { return ++$variable; }, set n(to) {} };'],
  ['object', 'const @ = { n: #, toString() { return String(++$variable); }, toJSON: () => $list.push(1) };'],
  ['object', 'const @ = new Proxy({ n: # }, { get: (all, key) => ($variable++, all[key]) });'],
  ['object', 'const @ = new (class { static made = $variable++; n = #; })();'],
  ['list', 'const @ = [#, $number];'],
  ['list', 'const @ = $list;'],
  ['list', 'const @ = [...$list];'],
  ['list', 'const @ = $list.map((one) => one).reverse();'],
  ['list', 'const @ = $list.reverse();'],
  ['action', 'const @ = () => #;'],
  ['action', 'const @ = () => $object.n;'],
  ['action', 'const @ = () => $variable;'],
  ['action', 'const @ = () => ++$variable;'],
  ['action', 'function @() { const own = $object; own.n += #; return 0; }'],
  ['action', 'function @() { let all = 0; for (const one of $list) all += one; return all; }'],
  ['action', 'const @ = (() => { let n = #; return () => n++; })();'],
  ['action', 'const @ = () => $action();'],
  ['', '$object.n += #;'],
  ['', '$variable = #;'],
  ['', '$list.push(#);'],
  ['', '$action();'],
  ['', 'spy($object);'],
  ['', 'spy(box);'],
  ['number', 'const @ = box.n;'],
  ['', 'Object.assign($object, { n: # });'],
  ['', 'for (const one of [$object]) one.n++;'],
  ['', 'if ($number > 4) $variable++;'],
  ['', '$run.best.metrics.fitness.mean += #;'],
  ['', 'show([$object, $number]);'],
  ['', 'Promise.resolve().then(() => $variable++);'],
  ['', "import './loads.js';"],
  ['', '// %% Cell @'],
  ['', '// %% Cell @'],
  ['', '// %% Cell @'],
];

/** A trial changes nothing, so it reads no getter and calls nothing of the notebook's. */
const GAMES = [
  ['game', `const @ = ${game('$number')};`],
  ['game', `const @ = ${game('$variable')};`],
  ['game', `const @ = ${game('$list.length')};`],
  ['game', `const @ = ${game("(Object.getOwnPropertyDescriptor($object, 'n')?.value ?? 0)")};`],
  ['game', `const @ = ${game('$run.best.metrics.fitness.mean')};`],
  ['game', `const @ = ${game('#', ', goal: () => ($variable++, target(9, { within: 1 }))')};`],
  ['game', 'const @ = problem({ ...$game, params: { n: $number } });'],
];

const CALLS = [
  ['run', 'const @ = await evolve($game, { generations: 1, population: 2 + #, algorithm: "random" });'],
  ['', 'await measure($game, [#]);'],
  ['', 'await measure($game, [$number]);'],
  ['', 'await measure($game, [#], { seed: $object.n });'],
  ['', 'await measure($game, $list);'],
  ['', `await measure(${game('$variable')}, [$action()]);`],
  ['', 'try { await measure($game, [#], { trials: # - 5 }); } catch { $action(); }'],
  ['', 'for (const one of [1, #]) await measure($game, [one]);'],
  ['', 'await (async () => measure($game, [#]))();'],
];

const line = fc.record({
  template: fc.oneof(
    { weight: 6, arbitrary: fc.constantFrom(...TEMPLATES) },
    { weight: 2, arbitrary: fc.constantFrom(...GAMES) },
    { weight: 3, arbitrary: fc.constantFrom(...CALLS) },
  ),
  digit: fc.integer({ min: 1, max: 9 }),
  picks: fc.array(fc.nat(60), { minLength: 3, maxLength: 3 }),
});

/** A line is left out while it lacks a name that it needs. It keeps the names that it has picked, if it can. */
function textOf(lines) {
  const names = structuredClone(FIRST);
  const written = lines.flatMap((one) => {
    const [sort, template] = one.template;
    let [at, isWhole] = [0, true];
    one.picked ??= [];
    const text = template.replace(/\$([a-z]+)/g, (_, wanted) => {
      const all = names[wanted];
      if (!all.includes(one.picked[at])) one.picked[at] = all[one.picks[at % 3] % all.length];
      isWhole &&= all.length > 0;
      return one.picked[at++];
    });
    if (!isWhole) return [];
    names[sort]?.push(one.name);
    return text.replaceAll('@', one.name).replaceAll('#', one.digit);
  });
  return [HEAD, ...written, ''].join('\n');
}

/** The text of a notebook, and of the same after one line was added, removed, replaced, moved or given another number. */
export const editedNotebooks = fc
  .record({
    lines: fc.array(line, { minLength: 16, maxLength: 26 }),
    other: line,
    at: fc.nat(25),
    how: fc.constantFrom('add', 'remove', 'replace', 'move', 'number'),
  })
  .map(({ lines, other, at, how }) => {
    const named = lines.map((one, i) => ({ ...one, name: `v${i}` }));
    const [before, i, added] = [textOf(named), at % lines.length, { ...other, name: 'added' }];
    const edits = {
      add: () => named.toSpliced(i, 0, added),
      remove: () => named.toSpliced(i, 1),
      replace: () => named.with(i, added),
      move: () => named.toSpliced(i, 1).toSpliced(other.picks[0] % lines.length, 0, named[i]),
      number: () => named.with(i, { ...named[i], digit: (named[i].digit % 9) + 1 }),
    };
    return [before, textOf(edits[how]())];
  });
