// What the studio's server tells its page. `src/studio/` writes it.

type Value = string | number | boolean;
type Place = "before" | "after" | "inside" | "around";
type Term = NamedTerm["term"];

interface Param {
  name: string;
  range: "boolean" | "text" | "any" | { float?: Pair; integer?: Pair; key?: string[]; choice?: string[] };
  value: Value | null;
}

interface NodeFacts {
  about: string | null;
  params: Param[];
  is_leaf: boolean;
  line: number | null;
}

interface Problem {
  node: number | null;
  line: number | null;
  is_error: boolean;
  message: string;
  help: string | null;
}

interface PaletteEntry {
  name: string;
  text: string;
  about: string;
  group: string;
  wraps: boolean;
}

interface Editor {
  file: string;
  text: string;
  main: string | null;
  /** This is empty while the text has a syntax error. */
  trees: { name: string; drawing: Drawing }[];
  /** The nodes of all trees, one tree after the other. */
  nodes: NodeFacts[];
  problems: Problem[];
  palette: PaletteEntry[];
}

interface Rule {
  key: string[];
  text: string;
  is_given: boolean;
  choices: string[];
}

interface Settings {
  role: string;
  terms: { name: string; term: Term; about: string | null }[];
  measures: string[];
  rules: Rule[];
  nodes: { name: string; about: string; weight: number | null; is_allowed: boolean }[];
  preset: string;
  has_axes: boolean;
  objectives: Objective[];
  is_stepped: boolean;
  controls: string | null;
  can_teach: boolean;
}

interface Score extends Estimate {
  terms: Record<string, number | null>;
  invalid: number;
  limits: LimitCheck[];
  measures: Record<string, number | null>;
}

interface Known {
  id: string;
  name: string;
  kind: "open" | "without" | "suggestion" | "file";
  is_favourite: boolean;
  nodes: number;
  digest: string;
  standing: { done: number; all: number; score?: Score | null; error?: string };
}

/** The run that the studio has last started or resumed. */
interface Evolution {
  folder: string;
  phase: "running" | "paused" | "finishing" | "over";
  progress: number;
  warnings: string[];
  error: string | null;
}

/** What a run's folder holds. */
interface RunFolder {
  folder: string;
  is_finished: boolean;
  generations: Generation[];
  trials: number;
  found_better: boolean | null;
  warnings: string[];
  objectives: Objective[];
  conflicts: [string, string][];
  never_kept: string[];
}

type Unsaved = [file: string, state: "edited" | "new" | "changed_on_disk" | "gone_from_disk"];

interface Choice {
  left: number;
  right: number;
  better: "left" | "right" | "neither";
}

interface Choosing {
  /** If the file of choices cannot be read, it has this and none of the next five. */
  error?: string;
  trees: number;
  choices: Choice[];
  question: { pair: Pair; measures: Record<string, number>[] } | null;
  preferences: { words: string; share: number; certainty: number }[];
  certainty: number;
  /** The trials that have been played to breed trees, and all that will be. */
  breeding: Pair | null;
  breeding_error: string | null;
  table: string | null;
  is_in_use: boolean;
}

interface ProjectView {
  folder: string;
  has_game: boolean;
  /** Whether the game is another program, and whether the studio can start it. */
  is_external: boolean;
  has_command: boolean;
  files: { name: string; error: string | null }[];
  unsaved: Unsaved[];
  turned_off: number[];
  /** What the page has had remembered, by form. */
  forms: Record<string, any>;
  has_hidden: boolean;
  can_undo: boolean;
  can_redo: boolean;
  revision: number;
  warning: string | null;
  editor: Editor | null;
  experiment: { text: string; error: string | null; problems: Problem[] } | null;
  settings: Settings | null;
  /** This changes whenever a trial could go differently. */
  world_key: number;
  known: Known[];
  evolution: Evolution | null;
  runs: string[];
  run: RunFolder | null;
  choosing: Choosing | null;
}

interface Answer {
  selected?: number | null;
  saved?: { written: string[]; failed: [file: string, cause: string][]; conflicts: Unsaved[] };
  words?: string;
  place?: string;
  id?: string;
  agreement?: number;
}

interface Comparison {
  open: Drawing;
  other: Drawing;
  /** For each node of the other tree, its index in the open one. */
  origins: (number | null)[];
  changes: { change: "added" | "removed" | "edited" | "moved"; old?: number; new?: number }[];
}

interface Lesson {
  file: string;
  is_test: boolean;
  order: number | null;
  action: number | null;
  attributes: { name: string; range: Pair; weight: number; value: number }[];
  actions: { name: string; cases: number }[];
  can_take_back: boolean;
  cases_key: string | null;
}

interface LiveFrame {
  recording: Recording;
  focus: string;
  seconds: number;
  ending: "won" | "lost" | null;
  lesson?: Lesson;
}
