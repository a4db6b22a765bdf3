// What a call's result is known by: a hash of the code down to it, less what provably cannot affect it. The same key
// finds it in the cache and says whether its record is stale.
//
// To work out what a call depends on is unsound in JavaScript, so this goes the other way, as tree shaking does. It
// keeps every effect, and every declaration that something kept refers to.
import type { AnyNode, CallExpression } from 'acorn';
import { ancestor } from 'acorn-walk';
import { digestOf } from '../../calls/digest.ts';
import { CALLS } from './built-ins.ts';
import { awaitedCall, effectsOf, valueIn } from './effects.ts';
import { declarationsFor, openNames, type Names, type ParsedCell, type Statement } from './statements.ts';

export interface Key {
  hash: string;
  /** The sites whose results the kept code may read, by their `id`. */
  needs: number[];
}

/** An `await evolve(…)` or the like that stands in no function. */
export interface Site extends Key {
  id: number;
  /** Where the function's name is in its cell's code. */
  offset: number;
  /** Like `hash`, but blind to its options. A sweep's runs are kept by it. */
  problem: string;
}

export interface CellKeys {
  /** For all of the cell: what it shows, and any call that has no site. Undefined where nothing may be left out. */
  key?: Key;
  sites: Site[];
}

const LATER = /^(then|catch|finally|setTimeout|setInterval|setImmediate|queueMicrotask|nextTick)$/;

/** Its sites, and whether it starts work that goes on beside the statements below. Any await then decides what they see. */
function callsOf(names: Names, { node, textOf }: Statement): { sites: CallExpression[]; startsWork: boolean } {
  const found = { sites: [] as CallExpression[], startsWork: false };
  const isAsync = (one: Statement): boolean => Reflect.get(valueIn(one) ?? one.node, 'async') === true;
  ancestor(node, {
    CallExpression(call, _, above) {
      if (above.some(({ type }) => type.includes('Function') || type === 'ClassBody')) return;
      if (awaitedCall(names, above.at(-2) as AnyNode) === call) found.sites.push(call);
      if (above.some(({ type }) => type === 'AwaitExpression')) return;
      const name = textOf(call.callee.type === 'MemberExpression' ? call.callee.property : call.callee);
      found.startsWork ||=
        LATER.test(name) ||
        CALLS.includes(names.builtIn(call.callee)!) ||
        Reflect.get(call.callee, 'async') === true ||
        names.statementsOf(name).some(isAsync);
    },
  });
  return found;
}

/** For the cells in order. No cell's keys depend on a later cell. */
export function createKeyMaker(): (cell: ParsedCell) => CellKeys {
  const names = openNames();
  const statements: Statement[] = [];
  const effects = new Map<Statement, AnyNode[]>();
  const exposed = new Set<Statement>();
  const calls: { statement: Statement; call: CallExpression }[] = [];
  const seen = new Map<string, number>();
  let isOpaque = false;

  /** An effect may expose a value that the same statement looks into. */
  function judge(statement: Statement): void {
    const isResult = (one: Statement): boolean => awaitedCall(names, valueIn(one)) !== undefined;
    for (let before = -1; before < exposed.size;) {
      before = exposed.size;
      effects.set(statement, effectsOf(names, exposed, statement));
      for (const one of declarationsFor(names, effects.get(statement)!, isResult)) exposed.add(one);
    }
  }

  /** `own` takes the place of a statement's effects. Statements that have yet to run have none. */
  function keyOf(own: ReadonlyMap<Statement, AnyNode[]>): Key {
    const parts = new Map([...effects, ...own]);
    for (const one of declarationsFor(names, [...parts.values()].flat())) parts.set(one, [one.node]);
    const texts = statements.flatMap((one) => (parts.get(one) ?? []).map(one.textOf));
    const needs = calls.flatMap(({ statement, call }, id) =>
      parts.get(statement)?.some(({ start, end }) => start <= call.start && call.end <= end) ? id : [],
    );
    return { hash: digestOf(texts), needs };
  }

  /** The same call twice has two records, and may have two results. */
  function numbered({ hash, needs }: Key): Key {
    seen.set(hash, (seen.get(hash) ?? 0) + 1);
    return { hash: digestOf([hash, seen.get(hash)]).slice(0, 16), needs };
  }

  function sitesOf(statement: Statement, found: CallExpression[]): Site[] {
    const first = calls.length;
    calls.push(...found.map((call) => ({ statement, call })));
    const keyWith = (...nodes: AnyNode[]): Key => keyOf(new Map([[statement, nodes]]));
    // To give the result a name changes nothing.
    const only = awaitedCall(names, valueIn(statement));
    const key = numbered(keyWith(only ?? statement.node));
    const problem = only && keyWith(...only.arguments.slice(0, 1), ...effects.get(statement)!);
    return found.map(({ callee }, i) => ({
      ...key,
      id: first + i,
      offset: callee.start,
      problem: (problem ?? key).hash,
    }));
  }

  return (cell) => {
    const own = names.add(cell);
    statements.push(...own);
    const sites = own.flatMap((statement) => {
      const found = callsOf(names, statement);
      isOpaque ||= found.startsWork || names.usedIn(statement.node).includes('eval');
      if (isOpaque) return [];
      judge(statement);
      return found.sites.length > 0 ? sitesOf(statement, found.sites) : [];
    });
    if (isOpaque) return { sites };
    const used = own.filter(({ from }) => !from);
    return { key: numbered(keyOf(new Map(used.map((one) => [one, [one.node]])))), sites };
  };
}
