// A notebook as a list of top-level statements, with the names that each declares and uses.
import type { AnyNode, Identifier, Program as Tree } from 'acorn';
import { full } from 'acorn-walk';
import type { Reference, ScopeManager } from 'eslint-scope';

/** A cell's code without its comments and types. */
export interface ParsedCell {
  /** Its place among all cells. */
  cell: number;
  code: string;
  tree: Tree;
  scopes: ScopeManager;
}

/** A declaration or an import of several names is a statement for each. */
export interface Statement {
  cell: number;
  node: AnyNode;
  /** For an imported name: its module, and what that calls it. */
  from?: { source: string; name: string };
  declares: string[];
  textOf(node: AnyNode): string;
}

export interface Names {
  statementsOf(name: string): readonly Statement[];
  /** Undefined for a name of the top level, and for a global. */
  localOf(identifier: Identifier): Reference | undefined;
  /** The names of the top level and the globals that are used within it. */
  usedIn(node: AnyNode): string[];
  isReassigned(name: string): boolean;
  /** Such as "evolve" or "gene.int" for the library's, whatever they were imported as, and "Math.max" for a global. */
  builtIn(node: AnyNode): string | undefined;
}

const LIBRARY = /^ga-run(\/runtime)?$/;

function statementsIn({ cell, code, tree, scopes }: ParsedCell): Statement[] {
  const textOf = ({ start, end }: AnyNode): string => code.slice(start, end);
  const { variables } = scopes.globalScope!.childScopes[0];
  const statementOf = (node: AnyNode): Statement => ({
    cell,
    node,
    textOf,
    declares: variables.flatMap(({ name, identifiers }) =>
      identifiers.some(({ range }) => range![0] >= node.start && range![1] <= node.end) ? name : [],
    ),
  });
  return tree.body.flatMap((given): Statement[] => {
    const node = given.type === 'ExportNamedDeclaration' && given.declaration ? given.declaration : given;
    if (node.type === 'VariableDeclaration' && (node.kind === 'const' || node.kind === 'let'))
      return node.declarations.map(statementOf);
    if (node.type !== 'ImportDeclaration') return [statementOf(node)];
    const source = String(node.source.value);
    const names = node.specifiers.map((one): Statement => {
      const name = one.type === 'ImportSpecifier' ? textOf(one.imported) : one.type;
      return { ...statementOf(one), from: { source, name }, textOf: () => `${textOf(one)} from ${source}` };
    });
    // Loading the library does nothing.
    const loading = { cell, node, declares: [], textOf: () => `import ${source}` };
    return LIBRARY.test(source) ? names : [loading, ...names];
  });
}

/** `add` takes the cells in order, and gives each one's statements. */
export function openNames(): Names & { add(cell: ParsedCell): Statement[] } {
  const declared = new Map<string, Statement[]>();
  const references = new Map<unknown, Reference>();
  const reassigned = new Set<string>();
  const used = new Map<AnyNode, string[]>();
  const isLocal = ({ resolved }: Reference): boolean => resolved !== null && resolved.scope.type !== 'module';

  const names: Names = {
    statementsOf: (name) => declared.get(name) ?? [],
    localOf: (identifier) => [references.get(identifier)].find((one) => one && isLocal(one)),
    usedIn(node) {
      if (used.has(node)) return used.get(node)!;
      const found = new Set<string>();
      full(
        node,
        (part) => references.has(part) && !isLocal(references.get(part)!) && found.add((part as Identifier).name),
      );
      return used.set(node, [...found]).get(node)!;
    },
    isReassigned: (name) => reassigned.has(name),
    builtIn(node) {
      if (node.type === 'MemberExpression') {
        const owner = !node.computed && names.builtIn(node.object);
        return owner ? `${owner}.${(node.property as Identifier).name}` : undefined;
      }
      if (node.type !== 'Identifier' || names.localOf(node)) return undefined;
      const [first] = names.statementsOf(node.name);
      return !first ? node.name : first.from && LIBRARY.test(first.from.source) ? first.from.name : undefined;
    },
  };

  function add(cell: ParsedCell): Statement[] {
    for (const reference of cell.scopes.scopes.flatMap((scope) => scope.references)) {
      references.set(reference.identifier, reference);
      if (reference.isWrite() && !reference.init && !isLocal(reference)) reassigned.add(reference.identifier.name);
    }
    const statements = statementsIn(cell);
    for (const statement of statements)
      for (const name of statement.declares) declared.set(name, [...names.statementsOf(name), statement]);
    return statements;
  }
  return { ...names, add };
}

/** The statements that declare what these nodes use, however indirectly. It does not look into those that are `final`. */
export function declarationsFor(
  names: Names,
  nodes: readonly AnyNode[],
  isFinal?: (statement: Statement) => boolean,
): Set<Statement> {
  const found = new Set<Statement>();
  const add = (node: AnyNode): void =>
    names.usedIn(node).forEach((name) => names.statementsOf(name).forEach((one) => found.add(one)));
  nodes.forEach(add);
  for (const statement of found) if (!isFinal?.(statement)) add(statement.node);
  return found;
}
