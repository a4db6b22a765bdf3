// A cell's calls of ga-run as they are written, for code that refers to them from the notebook's end.
import type { Node, Program } from 'acorn';
import { ancestor } from 'acorn-walk';
import type { ScopeManager } from 'eslint-scope';
import type { CodeCell } from '../../records/staleness.ts';
import { CALLS } from '../keys/built-ins.ts';

export function callsIn(code: string, tree: Program, { scopes }: ScopeManager): CodeCell['calls'] {
  const calls: CodeCell['calls'] = [];
  const constants = tree.body.flatMap((one) =>
    one.type === 'VariableDeclaration' && one.kind === 'const' ? one.declarations : [],
  );
  const locals = scopes.flatMap(({ type, variables }) => (type === 'module' || type === 'global' ? [] : variables));
  function usesLocal({ start, end }: Node): boolean {
    const isWithin = ({ range }: { range?: [number, number] }): boolean => start <= range![0] && range![1] <= end;
    return locals.some(
      ({ identifiers, references }) =>
        !identifiers.some(isWithin) && references.some(({ identifier }) => isWithin(identifier)),
    );
  }
  ancestor(tree, {
    CallExpression(node, _, above) {
      const [first] = node.arguments;
      const callee = node.callee.type === 'MemberExpression' ? node.callee.property : node.callee;
      if (!first || callee.type !== 'Identifier' || !CALLS.includes(callee.name)) return;
      const { id } = constants.find(({ init }) => init?.type === 'AwaitExpression' && init.argument === node) ?? {};
      calls.push({
        call: callee.name,
        problem: usesLocal(first) ? undefined : code.slice(first.start, first.end),
        run: id?.type === 'Identifier' ? id.name : undefined,
        isNested: above.some(({ type }) => /Function|^(For|While|DoWhile|If|Conditional)/.test(type)),
      });
    },
  });
  return calls;
}
