// The script's filters as graphs. An edit goes to the file, and what is shown is always read from there again.
import { ReactFlowProvider } from "@xyflow/react";
import { useContext, useMemo, useRef, useState } from "react";

import { Chooser, TextField } from "../panels/fields";
import { type Edit, type Graph, type Library, type Port, post, type Routine, textOf } from "../protocol";
import { Notify, useAnswer } from "../state";
import { type Actions, GraphActions } from "./BlockNode";
import { Canvas } from "./Canvas";

const SCRIPT: Routine = { file: "", routine: "" };

function Divider({ onMove }: { onMove: (height: number) => void }) {
  return (
    <div
      className="divider"
      role="separator"
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => event.buttons && onMove(innerHeight - event.clientY)}
    />
  );
}

export function GraphPane({ scriptRevision, library }: { scriptRevision: number; library?: Library }) {
  const notify = useContext(Notify);
  const [trail, setTrail] = useState([SCRIPT]);
  const [editCount, setEditCount] = useState(0);
  const [addsAt, setAddsAt] = useState<Port>();
  const [showsText, setShowsText] = useState(true);
  const [height, setHeight] = useState<number>();
  const shown = trail[trail.length - 1];
  const { answer: graph, error } = useAnswer<Graph>("graph", { ...shown }, `${scriptRevision} ${editCount}`);
  const routines = useRef<string[]>([]);
  if (graph && trail.length === 1) routines.current = graph.routines;

  const { version, has_syntax_errors: isBroken } = graph ?? {};
  const send = useMemo(
    () => (name: string, edit?: Edit) =>
      post(name, { ...edit, routine: shown.routine, version })
        .then(
          () => true,
          (fault: unknown) => notify(textOf(fault), true),
        )
        .finally(() => setEditCount((count) => count + 1)),
    [shown.routine, version, notify],
  );
  const actions = useMemo<Actions>(
    () => ({
      isEditable: shown.file === "" && !isBroken && !error,
      edit: (edit) => void send("edit", edit),
      open: (routine) => setTrail((old) => [...old, routine]),
      addAt: setAddsAt,
    }),
    [shown.file, isBroken, error, send],
  );
  const addFilter = async (name: string) => {
    if (await send("edit", { kind: "add_filter", text: name })) setTrail([{ file: "", routine: name.trim() }]);
  };

  return (
    <section className="graph" aria-label="Graph" style={{ height }}>
      <Divider onMove={setHeight} />
      <nav>
        <select
          aria-label="Shown"
          value={trail[0].routine}
          onChange={(event) => setTrail([{ file: "", routine: event.target.value }])}
        >
          <option value="">the script</option>
          {routines.current.map((name) => (
            <option key={name}>{name}</option>
          ))}
        </select>
        {trail.slice(1).map(({ routine }, index) => (
          <button key={index} className="plain" onClick={() => setTrail(trail.slice(0, index + 2))}>
            › {routine}
          </button>
        ))}
        {trail.length > 1 && <button onClick={() => setTrail(trail.slice(0, -1))}>Back</button>}
        <span className={error || isBroken ? "warning" : "hint"}>
          {error ??
            (isBroken
              ? "The script has a syntax error. Mend that in your editor."
              : shown.file && `Of ${shown.file}, and only to look at`)}
        </span>
        <TextField
          aria-label="New filter"
          placeholder="+ Name a new filter"
          disabled={!actions.isEditable}
          value=""
          onCommit={(name) => void addFilter(name)}
        />
        <button disabled={!actions.isEditable} onClick={() => setAddsAt({ block: "start", name: "body" })}>
          + Add a block
        </button>
        <button disabled={!graph?.can_undo} onClick={() => void send("undo")}>
          Undo
        </button>
        <button aria-pressed={showsText} onClick={() => setShowsText(!showsText)}>
          Text
        </button>
      </nav>
      <div className="panes">
        <GraphActions value={actions}>
          <ReactFlowProvider key={graph?.blocks[0].title}>{graph && <Canvas graph={graph} />}</ReactFlowProvider>
        </GraphActions>
        {showsText && <pre aria-label="Text">{graph?.text}</pre>}
      </div>
      {addsAt && (
        <Chooser
          title="Add a block"
          choices={library?.offers ?? []}
          onClose={() => setAddsAt(undefined)}
          onChoose={(id) => actions.edit({ kind: "add_block", to: addsAt, text: id })}
        />
      )}
    </section>
  );
}
