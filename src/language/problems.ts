// Finds the problems that a notebook declares and runs, without running it, for the sweep panel and the outputs'
// buttons.
import ts from 'typescript';
import type { Project } from './project.ts';

/** The problems that have a name at the top level, each with the end of its statement in its cell. */
export function problems(project: Project): { name: string; cell: number; end: number }[] {
  const { tree, checker } = project;
  const top = (node: ts.Node): ts.Node => (node.parent === tree ? node : top(node.parent));
  return checker.getSymbolsInScope(tree, ts.SymbolFlags.Variable | ts.SymbolFlags.Alias).flatMap((symbol) => {
    const [declaration] = symbol.declarations ?? [];
    if (declaration?.getSourceFile() !== tree || checker.getTypeOfSymbol(symbol).symbol?.name !== 'Problem') return [];
    const { cell, offset } = project.cellAt(top(declaration).end);
    return [{ name: symbol.name, cell, end: offset }];
  });
}

export interface WrittenCall {
  /** Its first argument, as written. */
  problem: string;
  /** The top-level constant that holds its result. */
  result?: string;
  /** Where it starts in its cell, if it is a statement of the top level whose result is not kept. */
  unnamedAt?: number;
}

/** Each of these calls in a cell. */
export function callsIn(project: Project, cell: number, names: string[]): WrittenCall[] {
  const calls: WrittenCall[] = [];
  function unnamedAt({ parent }: ts.CallExpression): number | undefined {
    const isAlone = ts.isAwaitExpression(parent) && ts.isExpressionStatement(parent.parent);
    return isAlone && parent.parent.parent === project.tree ? project.cellAt(parent.getStart()).offset : undefined;
  }
  function resultOf({ parent }: ts.CallExpression): string | undefined {
    const holder = ts.isAwaitExpression(parent) ? parent.parent : undefined;
    if (!holder || !ts.isVariableDeclaration(holder) || !ts.isIdentifier(holder.name)) return undefined;
    const isConstant = (holder.parent.flags & ts.NodeFlags.Const) !== 0;
    return isConstant && holder.parent.parent.parent === project.tree ? holder.name.text : undefined;
  }
  function visit(node: ts.Node): void {
    const isCall = ts.isCallExpression(node) && names.includes(node.expression.getText()) && node.arguments.length > 0;
    if (isCall && project.cellAt(node.getStart()).cell === cell)
      calls.push({ problem: node.arguments[0].getText(), result: resultOf(node), unnamedAt: unnamedAt(node) });
    ts.forEachChild(node, visit);
  }
  visit(project.tree);
  return calls;
}
