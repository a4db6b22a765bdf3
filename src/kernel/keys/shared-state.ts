// Whether a problem's own code is seen to change what the notebook's variables hold. A later call could read that.
import type { AnyNode, Identifier } from 'acorn';
import { full } from 'acorn-walk';
import { MUTATING_METHODS } from './built-ins.ts';
import type { Names } from './statements.ts';

export const methodOf = (node: AnyNode): string =>
  node.type === 'MemberExpression' && !node.computed ? (node.property as Identifier).name : '';

const ownerOf = (node: AnyNode): AnyNode => (node.type === 'MemberExpression' ? ownerOf(node.object) : node);

/** What the node changes, if it does. */
function targetOf(names: Names, node: AnyNode): AnyNode | undefined {
  if (node.type === 'AssignmentExpression') return node.left;
  if (node.type === 'UpdateExpression' || (node.type === 'UnaryExpression' && node.operator === 'delete'))
    return node.argument;
  if (node.type !== 'CallExpression') return undefined;
  if (MUTATING_METHODS.includes(methodOf(node.callee))) return node.callee;
  return /^(Object\.(assign|defineProperty)|Reflect\.set)$/.test(names.builtIn(node.callee) ?? '')
    ? node.arguments[0]
    : undefined;
}

export function changesShared(names: Names, code: readonly AnyNode[]): boolean {
  const nodes: AnyNode[] = [];
  for (const part of code) full(part, (node) => nodes.push(node));
  /** What each local was given: by its declaration, an assignment, or a loop over a list. */
  const given = new Map<unknown, AnyNode[]>();
  for (const node of nodes) {
    const reference = node.type === 'Identifier' ? names.localOf(node) : undefined;
    if (reference?.writeExpr)
      given.set(reference.resolved, [...(given.get(reference.resolved) ?? []), reference.writeExpr as AnyNode]);
  }

  /** `params` says whether to take it that a function may be handed something shared. */
  function isShared(node: AnyNode, params: boolean, seen = new Set<unknown>()): boolean {
    const owner = ownerOf(node);
    if (owner.type !== 'Identifier') return false;
    const local = names.localOf(owner)?.resolved;
    if (!local) return names.statementsOf(owner.name).length > 0;
    if (seen.has(local)) return false;
    seen.add(local);
    return (
      (params && local.defs[0]?.type === 'Parameter') ||
      (given.get(local) ?? []).some((one) => isShared(one, params, seen))
    );
  }

  const isOwnFunction = (callee: AnyNode): boolean =>
    callee.type === 'Identifier' && names.statementsOf(callee.name).some(({ from }) => !from);
  const isHandedOn = nodes.some(
    (node) =>
      node.type === 'CallExpression' &&
      isOwnFunction(node.callee) &&
      node.arguments.some((one) => isShared(one, false)),
  );
  return nodes.some((node) => {
    const target = targetOf(names, node);
    // To give a local another value changes only that local.
    const isRebound = node.type !== 'CallExpression' && target?.type === 'Identifier' && names.localOf(target);
    return target !== undefined && !isRebound && isShared(target, isHandedOn);
  });
}
