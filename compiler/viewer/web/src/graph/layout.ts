// Where blocks stand. The text holds no places, so they are worked out anew after each edit.
import { Graph as Layout, layout } from "@dagrejs/dagre";

import type { Block, Graph } from "../protocol";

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

export function placesOf(graph: Graph): Map<string, { x: number; y: number }> {
  const flow = new Layout().setGraph({ rankdir: "LR", nodesep: 26, ranksep: 56 });
  for (const block of graph.blocks) flow.setNode(block.id, { width: widthOf(block), height: heightOf(block) });
  for (const { from, to, type } of graph.wires) {
    // A loop's variable feeds its own condition, which still belongs to its left.
    const runsBack = to.startsWith(`${from}/`);
    if (!runsBack && from !== to)
      flow.setEdge(from, to, { weight: type === null || from.startsWith(`${to}/`) ? 4 : 1 });
  }
  layout(flow);
  return new Map(
    graph.blocks.map(({ id }) => {
      const { x, y, width, height } = flow.node(id) as { x: number; y: number; width: number; height: number };
      return [id, { x: x - width / 2, y: y - height / 2 }];
    }),
  );
}
