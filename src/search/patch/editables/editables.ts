// Takes a baseline apart into what single edits may change, and puts genomes together from those parts.
import type { Kind } from '../../../genome/kind.ts';
import { hasMovingParts, pathOfPart, rangeOf } from '../../../genome/space.ts';
import { sameJson } from '../../../input/json.ts';
import { createRng } from '../../../numeric/rng.ts';
import { judge } from '../../../problem/admit.ts';
import type { ResolvedProblem } from '../../../problem/resolved-problem.ts';
import { editableNumber } from './editable-number.ts';
import { editableWhole } from './editable-whole.ts';
import type { Editable, Option } from './editable.ts';

/** An option for each editable. */
export type Design = readonly Option[];

export interface Editables<G> {
  all: readonly Editable[];
  shipped: Design;
  genomeOf(design: Design): G;
  designOf(genome: G): Design;
  /** The design as repair leaves it. Undefined if it may not be tried. */
  admitted(design: Design): Design | undefined;
}

interface Part<T> {
  write(design: Design): T;
  read(value: T, into: Option[]): void;
}

const unchanged = <T>(shipped: T): Part<T> => ({ write: () => shipped, read() {} });

export function editablesOf<G>(resolved: ResolvedProblem<G>, baseline: G): Editables<G> {
  const all: Editable[] = [];
  let isFree = !resolved.spec.repair && !resolved.spec.constraints;

  function leaf<T>(editable: Editable): Part<T> {
    const at = all.push(editable) - 1;
    return {
      write: (design) => design[at].value as T,
      read: (value, into) => void (into[at] = editable.optionOf(value)),
    };
  }

  function container<T>(kind: Kind<T>, shipped: T, path: string): Part<T> {
    const parts: Part<unknown>[] = [];
    kind.map!(shipped, (own, value, key) => {
      // The first part of a variant is its name, which only a change of variant may change.
      const isName = kind.space.type === 'variants' && parts.length === 0;
      parts.push(isName ? unchanged(value) : partOf(own, value, pathOfPart(path, key)));
      return value;
    });
    return {
      write(design) {
        let i = 0;
        return kind.map!(shipped, <U>() => parts[i++].write(design) as U);
      },
      read(whole, into) {
        let i = 0;
        kind.map!(whole, (_, value) => (parts[i++].read(value, into), value));
      },
    };
  }

  function variant<T>(kind: Kind<T>, shipped: T, path: string): Part<T> {
    isFree = false;
    const isOther = (value: T): boolean => (value as { kind: string }).kind !== (shipped as { kind: string }).kind;
    const [whole, fields] = [
      leaf<T>(editableWhole(kind, shipped, path || 'genome', isOther)),
      container(kind, shipped, path),
    ];
    return {
      write: (design) => (isOther(whole.write(design)) ? whole : fields).write(design),
      read(value, into) {
        whole.read(value, into);
        fields.read(isOther(value) ? shipped : value, into);
      },
    };
  }

  function partOf<T>(kind: Kind<T>, shipped: T, path: string): Part<T> {
    if (kind.size === 0) return unchanged(shipped);
    const { space } = kind;
    if (kind.map && !space.isSealed && !hasMovingParts(space))
      return (space.type === 'variants' ? variant : container)(kind, shipped, path);
    const isNumber = typeof shipped === 'number' && rangeOf(space) && !space.isSealed;
    const name = path || 'genome';
    return leaf(
      isNumber ? editableNumber(kind as unknown as Kind<number>, shipped, name) : editableWhole(kind, shipped, name),
    );
  }

  const root = partOf(resolved.kind, baseline, '');
  function designOf(genome: G): Design {
    const design: Option[] = [];
    root.read(genome, design);
    return design;
  }
  function admitted(design: Design): Design | undefined {
    if (isFree || design.every(({ cost }) => cost === 0)) return design;
    // One stream for every repair, so that a design is always mended alike.
    const ruling = judge(resolved, root.write(design), createRng('repair'));
    if (ruling.refusal !== undefined) return undefined;
    return designOf(ruling.genome).map((option, i) => (sameJson(option.value, design[i].value) ? design[i] : option));
  }
  return { all, shipped: all.map(({ shipped }) => shipped), genomeOf: root.write, designOf, admitted };
}

/** The places of its edits. */
export const editsIn = (design: Design): number[] => design.flatMap(({ cost }, at) => (cost > 0 ? at : []));
