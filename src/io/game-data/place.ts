// How a user says where a number stands.

/** A key, an element's or section's name, an index, or the fields (in XML: attributes or child texts) that pick exactly one item. */
export type Step = string | number | Record<string, string | number | boolean>;

/** Where one number stands in a game's files. */
export interface Place {
  /** Relative to the folder. */
  file: string;
  /**
   * Steps, for JSON, YAML, TOML, XML, INI, Godot's .tres and .tscn, CSV and TSV, such as
   * `['units', { name: 'Ogre' }, 'hp']`. XML's start at the root element. For any other text, a pattern that matches
   * exactly once, whose first group is the value, such as `/hitpoints=(\d+)/`.
   */
  at: readonly Step[] | RegExp;
  /** For a file whose ending does not say it, such as a .rul that is YAML. */
  format?: 'json' | 'yaml' | 'toml' | 'xml' | 'ini' | 'csv';
}
