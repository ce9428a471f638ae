// The panel on the right: what the selected object is and why, and who has made it so.
import { useCallback, useContext, useEffect, useRef, useState } from "react";

import { type Author, type Facts, type Point, post, textOf } from "../protocol";
import { Notify } from "../state";
import { TextField } from "./fields";

export type Pick = ({ origin: Point; direction: Point } | { id: string }) & { tile?: string };
type Selected = Facts & { tile?: string };

interface Selection {
  objects: Selected[];
  /** Nothing clears it. */
  pick: (pick: Pick | undefined, adds: boolean) => void;
}

async function ask(pick: Pick): Promise<Selected[]> {
  const facts = await post<Facts | null>("object", pick);
  return facts ? [{ ...facts, tile: pick.tile }] : [];
}

/** It lasts from one scene to the next, as far as the objects do. */
export function useSelection(scene: number, complain: (text: string, isError: boolean) => void): Selection {
  const [objects, setObjects] = useState<Selected[]>([]);
  const newest = useRef(objects);
  const queue = useRef(Promise.resolve());
  const change = useCallback(
    (next: (old: Selected[]) => Promise<Selected[]>) => {
      queue.current = queue.current
        .then(async () => setObjects((newest.current = await next(newest.current))))
        .catch((error: unknown) => complain(textOf(error), true));
    },
    [complain],
  );
  useEffect(
    () => change(async (old) => (await Promise.all(old.map(({ id, tile }) => ask({ id, tile })))).flat()),
    [scene, change],
  );

  const pick = (wanted: Pick | undefined, adds: boolean) =>
    change(async (old) => {
      const found = wanted ? await ask(wanted) : [];
      const others = old.filter((one) => one.id !== found[0]?.id);
      return !adds ? found : others.length < old.length ? others : [...old, ...found];
    });
  return { objects, pick };
}

function Authors({ authors }: { authors: Author[] }) {
  return (
    <ol className="authors">
      {authors.map(({ kind, name, file, line }, index) => (
        <li key={index}>
          <span title={kind}>{name || "script"}</span>
          <code title={file}>{`${file.slice(file.lastIndexOf("/") + 1)}:${line}`}</code>
        </li>
      ))}
    </ol>
  );
}

const metres = (length: number) => String(Number(length.toFixed(length < 10 ? 2 : 1)));

export function Inspector({ selection, map }: { selection: Selection; map: string | null }) {
  const notify = useContext(Notify);
  const facts = selection.objects[selection.objects.length - 1];
  const correct = (name: string) =>
    post("class", { id: facts.id, class: name }).then(
      () => notify(`Saved to ${map ?? "the map"}`),
      (error: unknown) => notify(textOf(error), true),
    );
  return (
    <aside className="inspector" aria-label="Inspector">
      <h3>
        <span>{facts.name || "(no name)"}</span>
        <button className="plain" aria-label="Close" onClick={() => selection.pick(undefined, false)}>
          ✕
        </button>
      </h3>
      <p className="hint">
        {facts.id} · {facts.size.map(metres).join(" × ")} m{facts.substance && ` · ${facts.substance}`}
        {selection.objects.length > 1 && ` · and ${selection.objects.length - 1} more selected`}
      </p>

      <h2>Class</h2>
      {facts.is_loaded ? (
        <TextField
          key={facts.id}
          className="class"
          aria-label="Class"
          list="classes"
          title={`Type another to save it to ${map ?? "the map"}`}
          value={facts.class}
          onCommit={(name) => void correct(name)}
        />
      ) : (
        <output className="class" aria-label="Class">
          {facts.class}
        </output>
      )}
      {facts.ancestry.length > 0 && <p className="hint">A kind of {facts.ancestry.join(" › ")}</p>}
      <p aria-label="Why">
        {facts.reason ? `Because ${facts.reason}.` : "Nothing tells what it is."}
        {facts.confidence ? <span className="hint"> {Math.round(100 * facts.confidence)}% sure.</span> : null}
      </p>

      {facts.holders.length > 0 && <h2>Within</h2>}
      <div className="chips">
        {facts.holders.map((holder) => (
          <button
            key={holder.id}
            title={holder.class}
            onClick={() => selection.pick({ id: holder.id, tile: facts.tile }, false)}
          >
            {holder.name || holder.class}
          </button>
        ))}
      </div>

      {facts.attributes.length > 0 && <h2>Attributes</h2>}
      <dl aria-label="Attributes">
        {facts.attributes.map(({ name, value, is_inherited }, index) => (
          <div key={index} data-inherited={is_inherited} title={is_inherited ? "From what holds it" : undefined}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>

      <h2>History</h2>
      <ul className="history" aria-label="History">
        {facts.history.map(({ change, by }, index) => (
          <li key={index}>
            <b data-change={change}>{change}</b>
            <Authors authors={by} />
          </li>
        ))}
      </ul>
      {facts.history.length === 0 && <p className="hint">No filter or rule is known to have touched it.</p>}
    </aside>
  );
}
