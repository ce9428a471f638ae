// The blocks and wires of one graph.
import {
  Background,
  type Connection,
  type Edge,
  getViewportForBounds,
  ReactFlow,
  useNodesInitialized,
  useNodesState,
  useReactFlow,
  useStore,
  useStoreApi,
  useUpdateNodeInternals,
} from "@xyflow/react";
import { useContext, useEffect, useMemo, useState } from "react";

import type { Graph, Port } from "../protocol";
import { BlockNode, type BlockNodeType, GraphActions } from "./BlockNode";
import { idOf, planFor, type Point, runsBack } from "./layout";
import { WireEdge, type WireEdgeType } from "./WireEdge";

const nodeTypes = { block: BlockNode };
const edgeTypes = { wire: WireEdge };

const portOf = (block: string, handle?: string | null): Port => ({ block, name: handle?.replace(/^out:/, "") ?? "" });

/** Order goes only to order, and a value only to an input. */
function fits({ sourceHandle, targetHandle }: Connection | Edge): boolean {
  return sourceHandle?.startsWith("out:") !== (targetHandle === "order");
}

export function Canvas({ graph }: { graph: Graph }) {
  const { isEditable, edit, addAt } = useContext(GraphActions);
  const [nodes, setNodes, onNodesChange] = useNodesState<BlockNodeType>([]);
  const [shown, setShown] = useState<Graph>();
  const [dragged, setDragged] = useState<string[]>([]);
  const { setViewport } = useReactFlow();
  const measure = useUpdateNodeInternals();
  const areMeasured = useNodesInitialized();
  const store = useStoreApi();
  const hasSize = useStore((state) => state.width > 0);
  const plan = useMemo(() => planFor(graph), [graph]);

  useEffect(() => {
    if (shown === graph || !hasSize) return;
    const idsOf = (one?: Graph) => one?.blocks.map(({ id }) => id).join();
    const hasSameBlocks = idsOf(shown) === idsOf(graph);
    setNodes((old) =>
      graph.blocks.map((block, index) => ({
        ...(hasSameBlocks ? old[index] : {}),
        position:
          hasSameBlocks && dragged.includes(block.id) ? old[index].position : (plan.places.get(block.id) as Point),
        id: block.id,
        type: "block",
        data: { block },
      })),
    );
    // Ports come and go while their block keeps its size.
    measure(graph.blocks.map(({ id }) => id));
    setShown(graph);
    if (hasSameBlocks) return;
    setDragged([]);
    const { width, height } = store.getState();
    void setViewport(getViewportForBounds({ x: 0, y: 0, ...plan }, width, height, 0.3, 1, 0.08));
  }, [graph, shown, plan, dragged, hasSize, store, setNodes, setViewport, measure]);

  const edges = useMemo(
    () =>
      (shown?.wires ?? []).map<WireEdgeType>((wire) => ({
        id: idOf(wire),
        type: runsBack(wire) ? "smoothstep" : "wire",
        source: wire.from,
        sourceHandle: wire.type === null ? wire.output : `out:${wire.output}`,
        target: wire.to,
        targetHandle: wire.input,
        className: wire.type === null ? "order" : "data",
        ariaLabel: wire.type ?? "order",
        selectable: false,
        style: { stroke: wire.color },
        data: {
          lanes: dragged.includes(wire.from) || dragged.includes(wire.to) ? [] : (plan.lanes.get(idOf(wire)) ?? []),
        },
      })),
    [shown, plan, dragged],
  );

  return (
    <ReactFlow
      data-version={areMeasured ? shown?.version : undefined}
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      edgeTypes={edgeTypes}
      onNodesChange={onNodesChange}
      onNodeDragStart={(_, { id }) => setDragged((old) => [...old, id])}
      nodesConnectable={isEditable}
      deleteKeyCode={null}
      minZoom={0.1}
      zoomOnDoubleClick={false}
      colorMode="dark"
      isValidConnection={fits}
      onConnect={({ source, sourceHandle, target, targetHandle }) =>
        edit({ kind: "connect", from: portOf(source, sourceHandle), to: portOf(target, targetHandle) })
      }
      onConnectEnd={(_, { fromHandle, toHandle }) => {
        const isExit = fromHandle?.type === "source" && !fromHandle.id?.startsWith("out:");
        if (isExit && !toHandle) addAt(portOf(fromHandle.nodeId, fromHandle.id));
      }}
    >
      <Background gap={22} />
    </ReactFlow>
  );
}
