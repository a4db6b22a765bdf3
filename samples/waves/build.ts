// What the player and the enemies are made of. The traits are Olsson's (2019); every number is ours.

export const attributes = ['health', 'damage', 'attackSpeed', 'range', 'movement'] as const;
export type Attribute = (typeof attributes)[number];
export type Points = Readonly<Record<Attribute, number>>;

export interface Build {
  readonly points: Points;
  readonly attack: 'melee' | 'ranged';
  readonly defence: 'block' | 'dash';
}

export interface Stats {
  readonly health: number;
  /** Of one hit. */
  readonly damage: number;
  /** Attacks a second. */
  readonly attackSpeed: number;
  /** Metres. */
  readonly range: number;
  /** Metres a second. */
  readonly movement: number;
}

/** A build's points are worth twelve in all, so each of three points has four times the effect. */
export function statsOf({ points, attack }: Build): Stats {
  const worth = 12 / attributes.reduce((total, attribute) => total + points[attribute], 0);
  const raise = (base: number, attribute: Attribute, share: number): number =>
    base * (1 + share * worth * points[attribute]);
  const melee = attack === 'melee';
  return {
    health: raise(melee ? 30 : 22, 'health', 0.3),
    damage: raise(melee ? 9 : 7, 'damage', 0.2),
    attackSpeed: raise(0.8, 'attackSpeed', 0.2),
    range: melee ? raise(1.6, 'range', 0.2) : raise(5, 'range', 0.12),
    movement: raise(melee ? 3.6 : 3, 'movement', 0.12),
  };
}

export const players = {
  balanced: {
    points: { health: 3, damage: 3, attackSpeed: 2, range: 2, movement: 2 },
    attack: 'ranged',
    defence: 'dash',
  },
  // The build in the paper's most successful playtest.
  lopsided: {
    points: { health: 2, damage: 2, attackSpeed: 0, range: 4, movement: 4 },
    attack: 'ranged',
    defence: 'dash',
  },
  brawler: {
    points: { health: 4, damage: 4, attackSpeed: 4, range: 0, movement: 0 },
    attack: 'melee',
    defence: 'block',
  },
} as const satisfies Record<string, Build>;
export type PlayerName = keyof typeof players;
