// One block, with its ports and the fields for its constants.
import { Handle, type Node, type NodeProps, Position } from "@xyflow/react";
import { createContext, useContext } from "react";

import { TextField } from "../panels/fields";
import type { Block, Edit, Input, Port, Routine } from "../protocol";
import { isShownOnOutput, widthOf } from "./layout";

export type BlockNodeType = Node<{ block: Block }, "block">;

export interface Actions {
  isEditable: boolean;
  edit: (edit: Edit) => void;
  open: (routine: Routine) => void;
  addAt: (exit: Port) => void;
}

export const GraphActions = createContext<Actions>({
  isEditable: false,
  edit: () => undefined,
  open: () => undefined,
  addAt: () => undefined,
});

function Field({ block, name, label = name }: { block: Block; name: string; label?: string }) {
  const { isEditable, edit } = useContext(GraphActions);
  const text = block.fields.find((field) => field.name === name)?.text ?? "";
  const write = (typed: string) => edit({ kind: "write", to: { block: block.id, name }, text: typed });
  if (name !== "code")
    return (
      <TextField
        className="nodrag"
        aria-label={label}
        list={name === "classes" ? "classes" : undefined}
        readOnly={!isEditable}
        value={text}
        onCommit={write}
      />
    );
  return (
    <textarea
      key={text}
      className="nodrag nowheel"
      aria-label="code"
      rows={4}
      wrap="off"
      spellCheck={false}
      readOnly={!isEditable}
      defaultValue={text}
      onBlur={(event) => event.target.value !== text && write(event.target.value)}
    />
  );
}

function InputRow({ block, input }: { block: Block; input: Input }) {
  const { isEditable, edit } = useContext(GraphActions);
  const to = { block: block.id, name: input.name };
  return (
    <div className="row" title={input.type + (input.is_optional ? "?" : "")}>
      <Handle
        type="target"
        position={Position.Left}
        id={input.name}
        isConnectable={isEditable && !input.is_fixed}
        data-wired={input.is_wired}
        style={{ color: input.color }}
      />
      <span>{input.name}</span>
      {!input.is_wired && (
        <TextField
          className="nodrag"
          aria-label={input.name}
          readOnly={!isEditable}
          value={input.text ?? ""}
          placeholder={input.default}
          onCommit={(text) => edit({ kind: "set", to, text })}
        />
      )}
      {input.is_wired && isEditable && !input.is_fixed && (
        <button
          className="plain nodrag"
          aria-label={`Unwire ${input.name}`}
          title="Take the wire off"
          onClick={() => edit({ kind: "disconnect", to })}
        >
          ✕
        </button>
      )}
    </div>
  );
}

export function BlockNode({ data: { block } }: NodeProps<BlockNodeType>) {
  const { isEditable, edit, open, addAt } = useContext(GraphActions);
  const { opens } = block;
  const fieldOf = (output: string) =>
    block.fields.find(
      ({ name, text }) => isShownOnOutput(block, name) && (name === `parameter ${output}` || text === output),
    );
  const problem = block.messages.some((message) => message.is_error)
    ? "error"
    : block.messages.length > 0
      ? "warning"
      : undefined;
  return (
    <div
      className="block"
      role="group"
      aria-label={block.title}
      data-kind={block.kind}
      data-problem={problem}
      style={{ width: widthOf(block) }}
    >
      <div
        className="head"
        title={`Line ${block.line}${block.doc && `: ${block.doc}`}`}
        onDoubleClick={() => opens && open(opens)}
      >
        {block.is_step && (
          <Handle type="target" position={Position.Left} id="order" className="order" isConnectable={isEditable} />
        )}
        <b>{block.title}</b>
        {opens && (
          <button
            className="plain nodrag"
            aria-label={`Open ${block.title}`}
            title="Look inside"
            onClick={() => open(opens)}
          >
            ↗
          </button>
        )}
        {isEditable && block.kind !== "start" && block.kind !== "global" && (
          <button
            className="plain nodrag"
            aria-label="Remove"
            onClick={() => edit({ kind: "remove", to: { block: block.id, name: "" } })}
          >
            ✕
          </button>
        )}
        {block.exits.includes("next") && (
          <Handle type="source" position={Position.Right} id="next" className="order" isConnectable={isEditable} />
        )}
      </div>
      {block.fields
        .filter(({ name }) => name !== "attribute" && !isShownOnOutput(block, name))
        .map(({ name }) => (
          <div key={name} className={name === "code" ? "code" : "row"}>
            {name !== "code" && <span>{name}</span>}
            <Field block={block} name={name} />
          </div>
        ))}
      {block.inputs.map((input) => (
        <InputRow key={input.name} block={block} input={input} />
      ))}
      {block.outputs.map(({ name, type, color }) => {
        const field = fieldOf(name);
        return (
          <div key={name} className="row out" title={type}>
            {block.kind !== "start" && <small>{type}</small>}
            {field ? <Field block={block} name={field.name} /> : <span>{name}</span>}
            <Handle
              type="source"
              position={Position.Right}
              id={`out:${name}`}
              isConnectable={isEditable}
              data-wired
              style={{ color }}
            />
          </div>
        );
      })}
      {block.kind === "start" && isEditable && (
        <div className="row out">
          <TextField
            className="nodrag"
            aria-label="New parameter"
            placeholder="+ amount: float = 0.5 in 0..=1"
            value=""
            onCommit={(text) => edit({ kind: "add_parameter", text })}
          />
        </div>
      )}
      {block.exits
        .filter((exit) => exit !== "next")
        .map((exit) => (
          <div key={exit} className="row out exit">
            {isEditable && (
              <button
                className="plain nodrag"
                aria-label={`Add to ${exit}`}
                title="Add a block at its end"
                onClick={() => addAt({ block: block.id, name: exit })}
              >
                + add
              </button>
            )}
            <span>{exit}</span>
            <Handle type="source" position={Position.Right} id={exit} className="order" isConnectable={isEditable} />
          </div>
        ))}
      {block.messages.map((message, index) => (
        <p
          key={index}
          className="message"
          data-error={message.is_error}
          title={[message.text, message.hint].join("\n")}
        >
          {message.text}
        </p>
      ))}
    </div>
  );
}
