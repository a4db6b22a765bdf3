// Finds the sweeps of a notebook. The sweep panel can change those that are written out in full.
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

class Computed extends Error {
  constructor(node: ts.Node) {
    super(node.getText().replace(/\s+/g, ' ').slice(0, 60));
  }
}

/** It throws `Computed` at anything that has to be run. */
function valueOf(node: ts.Expression): unknown {
  if (ts.isStringLiteralLike(node)) return node.text;
  if (ts.isNumericLiteral(node)) return Number(node.text);
  if (ts.isPrefixUnaryExpression(node) && node.operator === ts.SyntaxKind.MinusToken)
    return -Number(valueOf(node.operand));
  if (['true', 'false', 'null'].includes(node.getText())) return JSON.parse(node.getText());
  if (ts.isArrayLiteralExpression(node)) return node.elements.map(valueOf);
  if (!ts.isObjectLiteralExpression(node)) throw new Computed(node);
  return Object.fromEntries(
    node.properties.map((part) => {
      if (!ts.isPropertyAssignment(part) || ts.isComputedPropertyName(part.name)) throw new Computed(part);
      return [part.name.text, valueOf(part.initializer)];
    }),
  );
}

/** One that the panel cannot change, and why. */
export interface OtherSweep {
  cell: number;
  reason: string;
}

export function sweeps(project: Project): (WrittenSweep | OtherSweep)[] {
  const found: (WrittenSweep | OtherSweep)[] = [];
  function read(call: ts.CallExpression, isNested: boolean): WrittenSweep | string {
    const [problem, options] = call.arguments as readonly (ts.Expression | undefined)[];
    // In a function or a block, the problem's name may mean something else.
    if (isNested) return 'it is inside a loop, a block or a function';
    if (!problem || !ts.isIdentifier(problem)) return 'its problem has no name of its own';
    if (!options || !ts.isObjectLiteralExpression(options)) return 'its options are not written out in the call';
    if (/\/[/*]/.test(options.getText())) return 'its options hold a comment, which writing them anew would lose';
    const { cell, offset: start } = project.cellAt(options.getStart());
    try {
      const values = valueOf(options) as WrittenSweep['options'];
      return { cell, problem: problem.text, start, end: start + options.getWidth(), options: values };
    } catch (error) {
      if (error instanceof Computed) return `its options hold ${error.message}, which is code and not a plain value`;
      throw error;
    }
  }
  function visit(node: ts.Node, isNested: boolean): void {
    if (ts.isCallExpression(node) && node.expression.getText() === 'sweep') {
      const one = read(node, isNested);
      found.push(typeof one === 'string' ? { cell: project.cellAt(node.getStart()).cell, reason: one } : one);
    }
    const nests = isNested || ts.isFunctionLike(node) || ts.isBlock(node) || ts.isIterationStatement(node, false);
    ts.forEachChild(node, (child) => visit(child, nests));
  }
  visit(project.tree, false);
  return found;
}
