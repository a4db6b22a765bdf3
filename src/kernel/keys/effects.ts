// Finds the parts of a statement that may change something. All that is not known to be harmless is such an effect.
//
// To look into a value can run a getter, so only a plain one may be looked into: data, and functions without effects,
// that the notebook itself has written out or that a call has returned. Every other value is opaque, and may only be
// passed on. A plain value turns opaque once an effect can reach it, since that may have put anything into it.
import type { AnyNode, CallExpression, Function as FunctionNode, Identifier } from 'acorn';
import { CALLS, isInherited, isPureBuiltIn, MUTATING_METHODS, OUTPUTS, PROBLEMS, PURE_METHODS } from './built-ins.ts';
import { changesShared, methodOf } from './shared-state.ts';
import { declarationsFor, type Names, type Statement } from './statements.ts';

type Maybe = AnyNode | null | undefined;

const isFunction = (node: Maybe): node is AnyNode & FunctionNode => node?.type.includes('Function') ?? false;

/** The call in `await evolve(…)` and the like. */
export const awaitedCall = (names: Names, node: Maybe): CallExpression | undefined =>
  node?.type === 'AwaitExpression' &&
  node.argument.type === 'CallExpression' &&
  CALLS.includes(names.builtIn(node.argument.callee)!)
    ? node.argument
    : undefined;

/** What a statement computes, if it is only that. */
export const valueIn = ({ node }: Statement): Maybe =>
  node.type === 'VariableDeclarator' ? node.init : node.type === 'ExpressionStatement' ? node.expression : undefined;

/** Nothing else holds it yet, so it may be changed. */
const isNew = (node: AnyNode): boolean =>
  ['ArrayExpression', 'ObjectExpression'].includes(node.type) ||
  (node.type === 'CallExpression' && ['map', 'filter', 'slice', 'flatMap'].includes(methodOf(node.callee)));

/** `exposed` are the statements whose values an effect can reach. */
export function effectsOf(names: Names, exposed: ReadonlySet<Statement>, statement: Statement): AnyNode[] {
  const effects: AnyNode[] = [];
  const known = new Map<AnyNode, boolean | undefined>();

  /** The node is one effect as a whole, unless `isHarmless` holds and finds none within it. */
  function whole(node: AnyNode, isHarmless: () => boolean): boolean {
    const before = effects.length;
    if (isHarmless() && effects.length === before) return true;
    effects.splice(before, Infinity, node);
    return false;
  }

  /** For code that does not run here. Undefined where it has effects, or comes round to itself. */
  function aside(node: AnyNode, look: () => boolean): boolean | undefined {
    if (!known.has(node)) {
      const before = effects.length;
      known.set(node, undefined);
      const answer = look();
      known.set(node, effects.splice(before).length === 0 ? answer : undefined);
    }
    return known.get(node);
  }

  /** The one statement that gives a name of the top level its value. */
  function definitionOf(node: AnyNode): Statement | undefined {
    if (node.type !== 'Identifier' || names.localOf(node) || names.isReassigned(node.name)) return undefined;
    const [first, second] = names.statementsOf(node.name);
    return second ? undefined : first;
  }

  /** What a name stands for, unless it was taken out of that. */
  function boundTo(name: AnyNode): Maybe {
    const node = definitionOf(name)?.node;
    return node?.type === 'VariableDeclarator' ? (node.id.type === 'Identifier' ? node.init : undefined) : node;
  }

  function isPlainName(name: Identifier): boolean {
    // Code that puts anything else into a local is an effect.
    if (names.localOf(name) || isPureBuiltIn(names.builtIn(name))) return true;
    const [definition, value] = [definitionOf(name), boundTo(name)];
    const isPrimitive = value?.type === 'Literal' ? !value.regex : /^(Unary|Binary|TemplateL)/.test(value?.type ?? '');
    if (isPrimitive || !definition || exposed.has(definition)) return isPrimitive;
    const { node } = definition;
    if (node.type !== 'VariableDeclarator') return isFunction(node) && isPlain(node);
    return (
      aside(node, () => (awaitedCall(names, node.init) !== undefined || isPlain(node.init)) && binds(node.id)) === true
    );
  }

  /** Whether it returns a plain value for plain ones. Undefined where calling it may have effects. */
  const returnsPlain = (node: AnyNode & FunctionNode): boolean | undefined =>
    aside(node, () => {
      const { async, generator, params, body } = node;
      whole(node, () => !async && !generator && params.every(binds));
      if (body.type !== 'BlockStatement') return isPlain(body);
      const last = body.body.at(-1);
      const result = last?.type === 'ReturnStatement' ? last : undefined;
      whole(node, () => body.body.every((one) => one === result || runs(one)));
      return isPlain(result?.argument);
    });

  /** Whether a pattern takes only plain values out of a plain one. */
  function binds(node: Maybe): boolean {
    if (!node || node.type === 'Identifier') return true;
    if (node.type === 'AssignmentPattern') return binds(node.left) && isPlain(node.right);
    if (node.type === 'RestElement') return binds(node.argument);
    if (node.type === 'ArrayPattern') return node.elements.every(binds);
    if (node.type === 'ObjectPattern') return node.properties.every(binds);
    return (
      node.type === 'Property' && !node.computed && !isInherited((node.key as Identifier).name) && binds(node.value)
    );
  }

  /** Whether a statement in a function or a block is harmless. */
  function runs(node: Maybe): boolean {
    switch (node?.type) {
      case undefined:
      case 'EmptyStatement':
      case 'BreakStatement':
      case 'ContinueStatement':
        return true;
      case 'BlockStatement':
        return node.body.every(runs);
      case 'ExpressionStatement':
        return isPlain(node.expression);
      case 'ReturnStatement':
        return isPlain(node.argument);
      case 'IfStatement':
        return [node.test, node.consequent, node.alternate].every(runs);
      case 'TryStatement':
        return binds(node.handler?.param) && [node.block, node.handler?.body, node.finalizer].every(runs);
      case 'ForStatement':
        return [node.init, node.test, node.update, node.body].every(runs);
      case 'ForOfStatement':
        return node.left.type === 'VariableDeclaration' && [node.left, node.right, node.body].every(runs);
      case 'VariableDeclaration':
        return (
          ['const', 'let'].includes(node.kind) && node.declarations.every(({ id, init }) => binds(id) && isPlain(init))
        );
      default:
        return isPlain(node);
    }
  }

  /** A closure that changes a local of the function around it keeps state. */
  function isOwnLocal(node: AnyNode): boolean {
    const reference = node.type === 'Identifier' && names.localOf(node);
    return Boolean(reference && reference.resolved!.scope.variableScope === reference.from.variableScope);
  }

  /** For what is handed to code that reads all of it. Of an object that is written out, each field is judged alone. */
  function read(node: AnyNode): void {
    if (node.type !== 'ObjectExpression') whole(node, () => isPlain(node));
    else for (const field of node.properties) whole(field, () => isPlain(field));
  }

  const isProblem = (node: Maybe): boolean =>
    node?.type === 'CallExpression' && PROBLEMS.includes(names.builtIn(node.callee)!);

  /** A call runs its problem's functions. Those must keep no state, since every thread has its own. */
  function awaits(node: AnyNode, { arguments: [problem, ...rest] }: CallExpression): boolean {
    const code = problem ? [problem, ...[...declarationsFor(names, [problem])].map((one) => one.node)] : [];
    if (!problem || changesShared(names, code)) return whole(node, () => false);
    isPlain(problem);
    rest.forEach(read);
    return true;
  }

  function calls(node: CallExpression): boolean {
    const { callee, arguments: given } = node;
    const [name = '', own] = [names.builtIn(callee), boundTo(callee)];
    if (OUTPUTS.test(name)) return (given.forEach(read), true);
    if (isProblem(node) && given.length === 1 && given[0].type === 'ObjectExpression') {
      const hasGetter = given[0].properties.some((field) => field.type === 'Property' && field.kind !== 'init');
      if (!hasGetter) return (isPlain(given[0]), false);
    }
    if (name === 'Object.freeze' && given.length === 1 && isNew(given[0])) return isPlain(given[0]);
    const isKnown = (): boolean =>
      name === 'createRng' ||
      (isFunction(own)
        ? returnsPlain(own) !== undefined
        : callee.type === 'MemberExpression' && !isPureBuiltIn(name)
          ? (PURE_METHODS.includes(methodOf(callee)) ||
              (MUTATING_METHODS.includes(methodOf(callee)) && isNew(callee.object))) &&
            isPlain(callee.object)
          : isPlain(callee));
    const isHarmless = whole(node, () => given.every(isPlain) && isKnown());
    return isHarmless && name !== 'createRng' && (!isFunction(own) || returnsPlain(own)!);
  }

  /** Notes the effects of computing it, and says whether its value is plain. */
  function isPlain(node: Maybe): boolean {
    if (!node) return true;
    if (isFunction(node)) return returnsPlain(node) === true;
    const from = (...parts: Maybe[]): boolean => whole(node, () => parts.every(isPlain));
    switch (node.type) {
      case 'Literal':
        return !node.regex;
      case 'Identifier':
        return isPlainName(node);
      case 'ArrayExpression':
        return node.elements.map(isPlain).every(Boolean);
      case 'ObjectExpression':
        return node.properties.map(isPlain).every(Boolean);
      case 'Property':
        return [
          !node.computed || whole(node, () => isPlain(node.key)),
          isPlain(node.value),
          node.kind === 'init',
        ].every(Boolean);
      case 'SpreadElement':
        // A problem is frozen, and has no getter.
        return !isProblem(boundTo(node.argument)) && from(node.argument);
      case 'MemberExpression':
        if (isPureBuiltIn(names.builtIn(node))) return true;
        return from(node.object, node.computed ? node.property : null) && !isInherited(methodOf(node));
      case 'CallExpression':
        return calls(node);
      case 'NewExpression':
        return whole(node, () => ['Map', 'Set'].includes(names.builtIn(node.callee)!) && node.arguments.every(isPlain));
      case 'AwaitExpression':
        return awaitedCall(names, node) ? awaits(node, awaitedCall(names, node)!) : whole(node, () => false);
      case 'ChainExpression':
        return from(node.expression);
      case 'TemplateLiteral':
        return from(...node.expressions);
      case 'BinaryExpression':
      case 'LogicalExpression':
        return from(node.left, node.right);
      case 'ConditionalExpression':
        return from(node.test, node.consequent, node.alternate);
      case 'UnaryExpression':
        return whole(node, () => node.operator !== 'delete' && isPlain(node.argument));
      case 'AssignmentExpression':
        return whole(node, () => isOwnLocal(node.left) && isPlain(node.right));
      case 'UpdateExpression':
        return whole(node, () => isOwnLocal(node.argument));
      default:
        return whole(node, () => false);
    }
  }

  const { node, from } = statement;
  if (node.type === 'VariableDeclarator' && node.id.type !== 'Identifier') {
    if (!isPlain(node.init) || aside(node.id, () => binds(node.id)) !== true) return [node];
  } else if (node.type === 'VariableDeclarator' || node.type === 'ExpressionStatement') isPlain(valueIn(statement));
  else if (!from && !isFunction(node)) whole(node, () => runs(node));
  return effects;
}
