// The shape of report.json, which bt-evolve writes. `null` stands for what is not finite or not known.

interface Estimate {
  mean: number;
  stderr: number | null;
}

interface DrawnNode {
  label: string;
  parent: number | null;
  role: string;
  lock?: "node" | "branch";
  marks?: ("added" | "moved" | "edited" | "padding")[];
  was?: string;
  entries?: number;
  worth?: Estimate;
}

interface Drawing {
  text: string;
  nodes: DrawnNode[];
  origin: { name: string; removed: string[] } | null;
  trials: number | null;
}

interface Entry {
  name: string;
  kind: "winner" | "start" | "reference" | "smaller" | "given" | "other";
  drawing: Drawing;
  score: Estimate | null;
  held_out: Estimate | null;
  trials: number;
  points: (number | null)[];
  measures: (Estimate | null)[];
  differs_in: number[];
  limits: LimitCheck[];
  /** How far it is behind the leader on the same seeds. Reports of earlier releases lack it. */
  behind: Estimate | null;
}

type Bound = number | "start";

interface LimitCheck {
  term: string;
  limit: { at_least?: Bound; at_most?: Bound };
  bound: number;
  mean: number;
  stderr: number | null;
  is_kept: boolean;
  is_sure: boolean;
}

type Objective = [measure: string, want: "more" | "less"];

interface NamedTerm {
  name: string;
  term: { measure: string; weight?: number; curve?: Pair[]; band?: Pair; penalty?: number } & LimitCheck["limit"];
  warning: "never_fires" | "never_varies" | "drowns" | null;
}

interface Generation {
  number: number;
  stage: string;
  role: number;
  best: number;
  mean: number;
  deviation: number;
  best_nodes: number;
  mean_nodes: number;
  distinct: number;
  trials: number;
}

interface RunHistory {
  preset: string;
  roles: string[];
  generations: Generation[];
  best_generation: number;
  /** All trials of the search and its confirmation. Reports of earlier releases lack it. */
  trials?: number | null;
  found_better: boolean | null;
  milestones: [generation: number, score: Estimate][];
}

interface Axis {
  measure: string;
  range: Pair;
  cells: number;
}

interface MapCell {
  place: number[];
  fresh_place: number[] | null;
  values: (number | null)[];
  tree: Entry;
}

interface Hall {
  role: string;
  opponents: number[];
  champions: { era: number; drawing: Drawing; scores: (Estimate | null)[] }[];
}

type Pair = [number, number];

type Form =
  | { kind: "disc" | "ring" | "dart"; radius: number }
  | { kind: "rectangle" | "outline"; size: Pair }
  | { kind: "cone"; radius: number; half_degrees: number }
  | { kind: "line"; offset: Pair }
  | { kind: "link" }
  | { kind: "text"; text: string };

interface Look {
  form: Form;
  color: string;
  is_placed: boolean;
}

interface Timeline<T> {
  values: T[];
  changes: Pair[];
}

interface ActorData {
  name: string;
  agent: [role: string, seat: number] | null;
  pose: number[][];
  tracks: { name: string; is_sense: boolean; looks: Timeline<Look>; at: number[][] }[];
  notes: [string, Timeline<string>][];
  transitions: Timeline<number[]>;
}

interface Recording {
  name: string;
  seed: number;
  case: string;
  casts: { role: string; trees: Drawing[]; seats: number[] }[];
  replay: { size: Pair; frame_seconds: number; frames: number; scenery: [Look, Pair][]; actors: ActorData[] };
}

interface ReportData {
  role: string;
  seed: number;
  is_exact: boolean;
  cases: { name: string; is_held_out: boolean }[];
  opponents: string[];
  terms: NamedTerm[];
  measures: { name: string; is_of_trial: boolean }[];
  trees: Entry[];
  recordings: Recording[];
  run: RunHistory | null;
  map: { axes: Axis[]; cells: MapCell[] } | null;
  halls: Hall[];
  leader: number | null;
  front: { objectives: Objective[]; trees: Entry[] } | null;
  conflicts: [string, string][];
  never_kept: string[];
}

type Content = Node | string | null | undefined | false | Content[];
type Attributes = Record<string, string | number | boolean | undefined>;
