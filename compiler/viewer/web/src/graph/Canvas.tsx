// The blocks and wires of one graph.
import {
  Background,
  type Connection,
  type Edge,
  ReactFlow,
  useNodesInitialized,
  useNodesState,
  useReactFlow,
  useUpdateNodeInternals,
} from "@xyflow/react";
import { useContext, useEffect, useMemo, useState } from "react";

import type { Graph, Port } from "../protocol";
import { BlockNode, type BlockNodeType, GraphActions } from "./BlockNode";
import { placesOf } from "./layout";

const nodeTypes = { block: BlockNode };

const portOf = (block: string, handle?: string | null): Port => ({ block, name: handle?.replace(/^out:/, "") ?? "" });

/** Order goes only to order, and a value only to an input. */
function fits({ sourceHandle, targetHandle }: Connection | Edge): boolean {
  return sourceHandle?.startsWith("out:") !== (targetHandle === "order");
}

export function Canvas({ graph }: { graph: Graph }) {
  const { isEditable, edit, addAt } = useContext(GraphActions);
  const [nodes, setNodes, onNodesChange] = useNodesState<BlockNodeType>([]);
  const [isFitted, setFitted] = useState(false);
  const { fitView } = useReactFlow();
  const measure = useUpdateNodeInternals();
  const areMeasured = useNodesInitialized();

  useEffect(() => {
    const places = placesOf(graph);
    setNodes((old) => {
      const hasSameBlocks =
        old.length === graph.blocks.length && old.every((node, index) => node.id === graph.blocks[index].id);
      return graph.blocks.map((block, index) => ({
        ...(hasSameBlocks ? old[index] : { position: places.get(block.id) ?? { x: 0, y: 0 } }),
        id: block.id,
        type: "block",
        data: { block },
      }));
    });
    // Ports come and go while their block keeps its size.
    measure(graph.blocks.map(({ id }) => id));
  }, [graph, setNodes, measure]);

  const shape = graph.blocks.map(({ id }) => id).join();
  useEffect(() => setFitted(false), [shape]);
  useEffect(() => {
    if (!isFitted && areMeasured)
      void fitView({ maxZoom: 1, minZoom: 0.35, padding: 0.06 }).then(() => setFitted(true));
  }, [isFitted, areMeasured, fitView, shape]);

  const edges = useMemo(
    () =>
      graph.wires.map<Edge>(({ from, output, to, input, type, color }) => ({
        id: `${to} ${input}`,
        source: from,
        sourceHandle: type === null ? output : `out:${output}`,
        target: to,
        targetHandle: input,
        // Round the block, from a loop's variable back to its condition.
        type: to.startsWith(`${from}/`) ? "smoothstep" : "default",
        className: type === null ? "order" : "data",
        ariaLabel: type ?? "order",
        selectable: false,
        style: { stroke: color },
      })),
    [graph],
  );

  return (
    <ReactFlow
      data-version={isFitted ? graph.version : undefined}
      nodes={nodes}
      edges={edges}
      nodeTypes={nodeTypes}
      onNodesChange={onNodesChange}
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
