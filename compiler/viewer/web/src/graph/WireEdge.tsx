// A wire that goes round the blocks between its ends, so that it is not taken for one of theirs.
import { BaseEdge, type Edge, type EdgeProps } from "@xyflow/react";

import type { Point } from "./layout";

export type WireEdgeType = Edge<{ lanes: Point[] }>;

const HALF_COLUMN = 100;

export function WireEdge({ sourceX, sourceY, targetX, targetY, data, style }: EdgeProps<WireEdgeType>) {
  let at = { x: sourceX, y: sourceY };
  let path = `M${at.x},${at.y}`;
  const bendTo = (x: number, y: number) => {
    const pull = Math.max(Math.abs(x - at.x) / 2, 24);
    path += ` C${at.x + pull},${at.y} ${x - pull},${y} ${x},${y}`;
  };
  for (const { x, y } of data?.lanes ?? []) {
    bendTo(x - HALF_COLUMN, y);
    at = { x: x + HALF_COLUMN, y };
    path += ` H${at.x}`;
  }
  bendTo(targetX, targetY);
  return <BaseEdge path={path} style={style} />;
}
