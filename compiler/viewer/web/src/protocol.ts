// What the program tells the page, and how the page asks. ../../page_json.h makes these shapes.

export type Point = [number, number, number];

export interface Message {
  is_error: boolean;
  text: string;
  hint: string;
  notes: string[];
  place?: { file: string; line: number; column: number; before: string; marked: string; after: string };
}

export interface Parameter {
  name: string;
  type: string;
  is_optional: boolean;
  cases: string[];
  doc: string;
  range?: [number, number];
}

/** A parameter of a filter or function. `text` and `default` are as a script writes them. */
export interface Argument extends Parameter {
  text?: string;
  default?: string;
}

export interface StackedFilter {
  name: string;
  module: string;
  arguments: Record<string, string>;
  /** Empty for the whole scene. */
  ids: string[];
  is_off: boolean;
}

export interface Wishes {
  seed: string;
  settings: Record<string, string>;
  overrides: { block: string; input: string; text: string }[];
  stack: StackedFilter[];
}

export interface Display {
  revision: number;
  /** These two grow with each new scene, and are 0 if there is none. */
  scene: number;
  before: number;
  script_revision: number;
  script: string | null;
  input: string | null;
  map: string | null;
  /** Of an endless world. */
  tile_size: number | null;
  is_busy: boolean;
  is_draft: boolean;
  task: string;
  seconds: number;
  messages: Message[];
  printed: string;
  parameters: (Parameter & { value?: unknown })[];
  wishes: Wishes;
}

export interface View {
  from: Point;
  at: Point;
  /** Vertical, in degrees. */
  fov: number;
}

export interface Mention {
  id: string;
  name: string;
  class: string;
}

export interface Author {
  kind: string;
  name: string;
  file: string;
  line: number;
}

export interface Outline {
  min: Point;
  max: Point;
  /** From `min`. Empty if there are too many. */
  triangles: number[];
}

export interface Facts extends Mention {
  is_loaded: boolean;
  reason: string;
  confidence: number | null;
  substance: string;
  size: Point;
  ancestry: string[];
  holders: Mention[];
  attributes: { name: string; value: string; is_inherited: boolean }[];
  history: { change: string; by: Author[] }[];
  outline: Outline;
}

/** A filter or function. An empty file is the script, and an empty routine its own statements. */
export interface Routine {
  file: string;
  routine: string;
}

export interface Input extends Argument {
  color: string;
  is_wired: boolean;
  is_fixed: boolean;
}

export interface Block {
  id: string;
  kind: string;
  title: string;
  doc: string;
  line: number;
  is_step: boolean;
  inputs: Input[];
  outputs: { name: string; type: string; color: string }[];
  fields: { name: string; text: string }[];
  exits: string[];
  messages: Message[];
  opens?: Routine;
}

export interface Wire {
  from: string;
  output: string;
  to: string;
  input: string;
  /** Null for a wire of order. */
  type: string | null;
  color: string;
}

export interface Graph {
  version: string;
  has_syntax_errors: boolean;
  can_undo: boolean;
  routines: string[];
  text: string;
  blocks: Block[];
  wires: Wire[];
}

export interface Port {
  block: string;
  name: string;
}

export interface Edit {
  kind: "add_filter" | "add_parameter" | "add_block" | "set" | "write" | "connect" | "disconnect" | "remove";
  from?: Port;
  to?: Port;
  text?: string;
}

export interface Offer {
  id: string;
  group: string;
  title: string;
  signature: string;
  doc: string;
}

export interface Library {
  filters: { name: string; module: string; doc: string; is_own: boolean; parameters: Argument[] }[];
  offers: Offer[];
  classes: string[];
}

async function checked(response: Response): Promise<Response> {
  if (response.ok) return response;
  if (response.status !== 400) throw new Error(await response.text());
  const { error, hint } = (await response.json()) as { error: string; hint: string };
  throw new Error(hint ? `${error}: ${hint}` : error);
}

export async function get<T>(name: string, query: Record<string, string> = {}): Promise<T> {
  return (await checked(await fetch(`${name}?${new URLSearchParams(query)}`))).json() as Promise<T>;
}

export async function getBytes(address: string): Promise<ArrayBuffer> {
  return (await checked(await fetch(address))).arrayBuffer();
}

export async function post<T>(name: string, body: object): Promise<T> {
  return (await checked(await fetch(name, { method: "POST", body: JSON.stringify(body) }))).json() as Promise<T>;
}

export function textOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error);
}
