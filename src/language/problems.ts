// Finds the problems that a notebook declares and sweeps, without running it, for the sweep panel and the outputs'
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

/** The first argument of each `sweep` in a cell, as written. */
export function sweptIn(project: Project, cell: number): string[] {
  const swept: string[] = [];
  function visit(node: ts.Node): void {
    const isSweep = ts.isCallExpression(node) && node.expression.getText() === 'sweep' && node.arguments.length > 0;
    if (isSweep && project.cellAt(node.getStart()).cell === cell) swept.push(node.arguments[0].getText());
    ts.forEachChild(node, visit);
  }
  visit(project.tree);
  return swept;
}
