import type { Target } from "../model/shape.js";
import type { Limits, Withhold } from "../targets/rules.js";

/** The settings of gen-schemas. Flags win over them. Paths start from the config file's folder. */
export interface Config {
  /** For editors. */
  $schema?: string;
  /** Files, folders or globs in which to look for tags. Default: the tsconfig's files; with no tsconfig, `src/`. */
  files?: string[];
  /** The tsconfig. Default: the nearest. */
  project?: string;
  /** Exported types to generate though they are untagged. */
  types?: string[];
  /**
   * The output folder. Default: `generated`, inside the tsconfig's `rootDir` where it sets one.
   * @minLength 1
   */
  out?: string;
  /**
   * The forms to build; output types speak the first. Default: `openai`.
   * @minItems 1
   */
  targets?: Target[];
  /** Whether to emit `client/` too. */
  client?: boolean;
  /** Whether `//` comments become descriptions too. */
  lineComments?: boolean;
  /** Whether to format the output with the project's Prettier, where it has a config. Default: true. */
  format?: boolean;
  /** Whether to skip a build when nothing has changed. Default: true. */
  cache?: boolean;
  /** The ending of relative imports in the output. Default: what the tsconfig calls for. */
  importExtension?: ".js" | ".ts" | "none";
  /** Comments for declarations that you cannot edit. A key is a type's name, then any fields: `{ "Order.items.price": "@ignore" }`. */
  annotations?: Record<string, string>;
  /** Overrides of a provider's limits. */
  limits?: Partial<Record<Target, Limits>>;
  /** Keywords that a provider is not sent, and that only the parser enforces: `{ "openai": ["pattern", "format"] }`. */
  withhold?: Withhold;
}
