// Saves the scene, or the script with its stack.
import { type FormEvent, useContext, useState } from "react";

import { type Display, post, textOf } from "../protocol";
import { Notify } from "../state";
import { Dialog } from "./fields";

export function SaveDialog({ display, onClose }: { display: Display; onClose: () => void }) {
  const notify = useContext(Notify);
  const source = display.input ?? display.script;
  const [name, setName] = useState(`${source?.replace(/\.\w+$/, "") ?? "scene"}${source ? "_result" : ""}.glb`);
  const [isInTheWay, setInTheWay] = useState(false);
  const [error, setError] = useState("");
  const isScript = /\.pfl$/i.test(name);
  const rename = (next: string) => {
    setName(next);
    setInTheWay(false);
    setError("");
  };
  const endWith = (extension: string) => rename(name.replace(/(\.\w*)?$/, extension));

  const save = (event: FormEvent) => {
    event.preventDefault();
    post<{ path?: string }>("save", { name, replaces: isInTheWay }).then(
      ({ path }) => {
        if (!path) return setInTheWay(true);
        notify(`Saved ${path}`);
        onClose();
      },
      (fault: unknown) => setError(textOf(fault)),
    );
  };

  return (
    <Dialog title="Save" onClose={onClose}>
      <form onSubmit={save}>
        {source && (
          <div className="segments">
            <button type="button" aria-pressed={!isScript} onClick={() => endWith(".glb")}>
              The scene
            </button>
            <button type="button" aria-pressed={isScript} onClick={() => endWith(".pfl")}>
              A script that makes it
            </button>
          </div>
        )}
        <input
          aria-label="File name"
          value={name}
          spellCheck={false}
          onChange={(event) => rename(event.target.value)}
        />
        <p className={error || isInTheWay ? "warning" : "hint"}>
          {error ||
            (isInTheWay
              ? "That file is there already."
              : isScript
                ? "Its first line gives the command, with the seed and the params."
                : "As .glb, .gltf, .obj or .svg.")}
        </p>
        <div className="buttons">
          <button type="button" onClick={onClose}>
            Cancel
          </button>
          <button className="primary" disabled={display.is_busy}>
            {display.is_busy ? "Working…" : isInTheWay ? "Replace" : "Save"}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
