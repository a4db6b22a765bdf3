// Finds the sweeps that a notebook has written out in full, for the sweep panel to change.
import ts from 'typescript';
import type { Project } from './project.ts';

export interface WrittenSweep {
  cell: number;
  problem: string;
  /** Where its options lie in the cell. */
  start: number;
  end: number;
  options: Record<string, unknown>;
}

const NO_JSON = Symbol('no JSON');

/** It throws `NO_JSON` at anything that has to be run. */
function valueOf(node: ts.Expression): unknown {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken)
    return -Number(valueOf(node.operand));
  if (['true', 'false', 'null'].includes(node.getText())) return JSON.parse(node.getText());
  if (ts.isArrayLiteralExpression(node)) return node.elements.map(valueOf);
  if (!ts.isObjectLiteralExpression(node)) throw NO_JSON;
  return Object.fromEntries(
    node.properties.map((part) => {
      if (!ts.isPropertyAssignment(part) || ts.isComputedPropertyName(part.name)) throw NO_JSON;
      return [part.name.text, valueOf(part.initializer)];
    }),
  );
}

/** Options that hold a comment are passed over, since writing them anew would lose it. */
export function sweeps(project: Project): WrittenSweep[] {
  const found: WrittenSweep[] = [];
  function take([problem, options]: readonly (ts.Expression | undefined)[]): void {
    if (!problem || !options || !ts.isIdentifier(problem) || !ts.isObjectLiteralExpression(options)) return;
    if (/\/[/*]/.test(options.getText())) return;
    const { cell, offset: start } = project.cellAt(options.getStart());
    try {
      const values = valueOf(options) as WrittenSweep['options'];
      found.push({ cell, problem: problem.text, start, end: start + options.getWidth(), options: values });
    } catch (error) {
      if (error !== NO_JSON) throw error;
    }
  }
  function visit(node: ts.Node): void {
    if (ts.isCallExpression(node) && node.expression.getText() === 'sweep') take(node.arguments);
    // In a function or a block, the problem's name may mean something else.
    if (!ts.isFunctionLike(node) && !ts.isBlock(node) && !ts.isIterationStatement(node, false))
      ts.forEachChild(node, visit);
  }
  visit(project.tree);
  return found;
}
