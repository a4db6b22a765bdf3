// Errors as you type: TypeScript's, by the rules of a notebook.
import ts from 'typescript';
import type { Place } from './places.ts';
import type { Project } from './project.ts';

export type Finding = Place & { message: string; code?: number };

const DUPLICATE = 2300;

/** Where the names stand that a cell imports again, just as another does. */
function repeatedImports(tree: ts.SourceFile): Set<number> {
  const byName = new Map<string, { start: number; origin: string }[]>();
  for (const { importClause, moduleSpecifier } of tree.statements.filter(ts.isImportDeclaration)) {
    const bindings = importClause?.namedBindings;
    for (const { name, propertyName = name } of bindings && ts.isNamedImports(bindings) ? bindings.elements : []) {
      const origin = `${propertyName.text} ${moduleSpecifier.getText().slice(1, -1)}`;
      byName.set(name.text, [...(byName.get(name.text) ?? []), { start: name.getStart(), origin }]);
    }
  }
  const alike = [...byName.values()].filter((all) => all.every(({ origin }) => origin === all[0].origin));
  return new Set(alike.flat().map(({ start }) => start));
}

/** Hoisting hides these from TypeScript, and the kernel refuses them. */
function laterNames(project: Project): Finding[] {
  const { tree, checker, file } = project;
  const findings: Finding[] = [];
  const cellOf = (node: ts.Node): number => project.cellAt(node.getStart()).cell;
  const topLevel = checker.getSymbolsInScope(tree, ts.SymbolFlags.Value | ts.SymbolFlags.Alias);
  const homes = new Map(
    topLevel.flatMap((symbol) => {
      const [first] = symbol.declarations ?? [];
      return first?.getSourceFile() === tree ? [[symbol.name, { first, cell: cellOf(first) }] as const] : [];
    }),
  );
  function visit(node: ts.Node): void {
    if (ts.isTypeNode(node)) return;
    const home = ts.isIdentifier(node) ? homes.get(node.text) : undefined;
    if (home && home.cell > cellOf(node)) {
      const symbol = checker.getShorthandAssignmentValueSymbol(node.parent) ?? checker.getSymbolAtLocation(node);
      const message = `"${node.getText()}" comes from a later cell. Move it above its first use.`;
      if (symbol?.declarations?.[0] === home.first)
        findings.push({ ...project.placeOf(file, { start: node.getStart(), length: node.getWidth() }), message });
    }
    ts.forEachChild(node, visit);
  }
  visit(tree);
  return findings;
}

export function diagnostics(project: Project): Finding[] {
  const { service, file, tree } = project;
  if (tree.text === '') return [];
  const repeated = repeatedImports(tree);
  const own = [...service.getSyntacticDiagnostics(file), ...service.getSemanticDiagnostics(file)]
    .filter(({ code, start = 0 }) => code !== DUPLICATE || !repeated.has(start))
    .map(({ start = 0, length = 0, messageText, code }) => ({
      ...project.placeOf(file, { start, length }),
      message: ts.flattenDiagnosticMessageText(messageText, '\n'),
      code,
    }));
  return [...own, ...laterNames(project)];
}
