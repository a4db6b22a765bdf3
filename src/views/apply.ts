// The button that writes a design into the game's own files, and the words for one that is there.
import { fieldAt, valuesText } from '../input/fields.ts';
import type { Block } from './view.ts';

/** A number of a `gameData`, as its file has it. */
export interface Shipped {
  name: string;
  value: number;
}

export const appliedText = (values: Record<string, number>): string =>
  `Applied: the game's files now have ${valuesText(values)}. Running the cell again starts from these values.`;

/** Puts a button under each table whose design would change a place. `digest` is that of the call's result. */
export function withApplyButtons(blocks: Block[], places: readonly Shipped[], digest: string): Block[] {
  const within = (inner: Block[]): Block[] => withApplyButtons(inner, places, digest);
  return blocks.flatMap((block): Block[] => {
    if (block.type === 'details') return [{ ...block, blocks: within(block.blocks) }];
    if (block.type === 'chooser')
      return [{ ...block, groups: block.groups.map((group) => ({ ...group, blocks: within(group.blocks) })) }];
    if (block.type !== 'table') return [block];
    const given = places.map(({ name }) => fieldAt(block.winner, name));
    if (!places.some(({ value }, i) => typeof given[i] === 'number' && given[i] !== value)) return [block];
    const hint = 'write these values there, after a preview';
    return [
      block,
      {
        type: 'button',
        label: "Apply to the game's files",
        hint,
        action: { type: 'apply', digest, genome: block.winner },
      },
    ];
  });
}
