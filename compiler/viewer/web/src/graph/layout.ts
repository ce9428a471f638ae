// Where blocks stand. The text holds no places, so they are worked out anew after each edit.
import { Graph as Layout, layout } from "@dagrejs/dagre";

import type { Block, Graph, Wire } from "../protocol";

/** These match styles/graph.css. */
const ROW = 26;
const HEAD = 36;

export function widthOf(block: Block): number {
  if (block.kind === "code" || (block.kind === "start" && block.fields.length > 0)) return 280;
  return block.kind === "global" ? 130 : ["operator", "attribute"].includes(block.kind) && !block.is_step ? 150 : 200;
}

function heightOf(block: Block): number {
  const fields = block.fields.filter(({ name }) => name !== "attribute" && !isShownOnOutput(block, name)).length;
  const rows =
    fields + block.inputs.length + block.outputs.length + block.exits.filter((exit) => exit !== "next").length;
  return (
    HEAD +
    ROW * (rows + (block.kind === "start" ? 1 : 0) + (block.kind === "code" ? 2 : 0)) +
    46 * block.messages.length
  );
}

/** The name of a variable is edited where it comes out. */
export function isShownOnOutput(block: Block, field: string): boolean {
  return block.kind === "start" || field === "name" || field === "index";
}

export interface Point {
  x: number;
  y: number;
}

export interface Plan {
  /** Of the top left corners. */
  places: Map<string, Point>;
  /** By `idOf`: the free places where a wire crosses the columns between its ends. */
  lanes: Map<string, Point[]>;
  width: number;
  height: number;
}

export const idOf = ({ to, input }: Wire) => `${to} ${input}`;

/** From a loop's variable to its own condition, which still belongs to its left. */
export const runsBack = ({ from, to }: Wire) => from === to || to.startsWith(`${from}/`);

export function planFor(graph: Graph): Plan {
  const flow = new Layout({ multigraph: true }).setGraph({ rankdir: "LR", nodesep: 26, edgesep: 12, ranksep: 60 });
  for (const block of graph.blocks) flow.setNode(block.id, { width: widthOf(block), height: heightOf(block) });
  const wires = graph.wires.filter((wire) => !runsBack(wire));
  for (const wire of wires) {
    const weight = wire.type === null || wire.from.startsWith(`${wire.to}/`) ? 4 : 1;
    flow.setEdge(wire.from, wire.to, { weight }, idOf(wire));
  }
  layout(flow);
  const places = graph.blocks.map(({ id }): [string, Point] => {
    const { x, y, width, height } = flow.node(id) as Point & { width: number; height: number };
    return [id, { x: x - width / 2, y: y - height / 2 }];
  });
  // Dagre gives the two ends, and between them a point in each gap and in each column, in turn.
  const lanes = wires.map((wire): [string, Point[]] => {
    const { points } = flow.edge(wire.from, wire.to, idOf(wire)) as { points: Point[] };
    return [idOf(wire), points.slice(1, -1).filter((_, index) => index % 2 === 1)];
  });
  const { width, height } = flow.graph() as { width: number; height: number };
  return { places: new Map(places), lanes: new Map(lanes), width, height };
}
