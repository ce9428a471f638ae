// Keeps the stage in step with the display, and turns clicks into rays.
import { type MouseEvent, type ReactNode, useContext, useEffect, useRef, useState } from "react";

import type { Pick } from "../panels/Inspector";
import { type Display, type Facts, get, textOf, type View } from "../protocol";
import { Notify } from "../state";
import { dispose, loadModel, type Model } from "./models";
import { Stage } from "./stage";
import { World } from "./world";

interface Loaded {
  model?: Model;
  /** Of the first that is not empty. */
  view?: View;
  revision: number;
}

/** Loads one scene at a time, and then the newest, so that each that arrives is shown while a slider is dragged. */
function useModel(address: string, revision: number, choosesView = false): Loaded {
  const notify = useContext(Notify);
  const [loaded, setLoaded] = useState<Loaded>({ revision: 0 });
  const [isLoading, setLoading] = useState(false);
  const wanted = useRef(revision);
  const needsView = useRef(choosesView);
  useEffect(() => {
    wanted.current = revision;
    if (isLoading || revision === loaded.revision) return;
    if (revision === 0) {
      setLoaded({ revision });
      return;
    }
    setLoading(true);
    const asked = needsView.current ? get<View | null>("first_view").catch(() => null) : null;
    Promise.all([loadModel(address), asked])
      .then(([model, view]) => {
        if (model.triangles > 0) needsView.current = false;
        if (wanted.current === 0) dispose(model.root);
        else setLoaded({ model, view: view ?? undefined, revision });
      })
      .catch((error: unknown) => {
        notify(`The scene cannot be shown: ${textOf(error)}`, true);
        setLoaded((old) => ({ ...old, revision }));
      })
      .finally(() => setLoading(false));
  }, [address, revision, loaded.revision, isLoading, notify]);
  return loaded;
}

function Wipe({ share, onMove }: { share: number; onMove: (share: number) => void }) {
  const move = (wanted: number) => onMove(Math.min(Math.max(wanted, 0), 1));
  return (
    <div
      className="wipe"
      role="slider"
      tabIndex={0}
      aria-label="Wipe"
      aria-valuenow={Math.round(100 * share)}
      style={{ left: `${100 * share}%` }}
      onPointerDown={(event) => event.currentTarget.setPointerCapture(event.pointerId)}
      onPointerMove={(event) => {
        const area = event.currentTarget.parentElement?.getBoundingClientRect();
        if (area && event.buttons) move((event.clientX - area.left) / area.width);
      }}
      onKeyDown={(event) => move(share + ({ ArrowLeft: -0.05, ArrowRight: 0.05, Home: -1, End: 1 }[event.key] ?? 0))}
    >
      <span>Before</span>
      <i>‹ ›</i>
      <span>After</span>
    </div>
  );
}

interface Props {
  display: Display;
  compares: boolean;
  selected: Facts[];
  onPick: (pick: Pick | undefined, adds: boolean) => void;
  children: ReactNode;
}

export function Viewport({ display, compares, selected, onPick, children }: Props) {
  const canvas = useRef<HTMLCanvasElement>(null);
  const [stage, setStage] = useState<Stage | null>();
  const [world, setWorld] = useState<World>();
  const [wipe, setWipe] = useState(0.5);
  const [plays, setPlays] = useState(false);
  const [drawn, setDrawn] = useState({ revision: 0, triangles: 0, camera: "", tiles: [] as string[] });
  const pressed = useRef({ x: 0, y: 0 });
  const tileSize = display.tile_size;
  const after = useModel("scene.glb", tileSize ? 0 : display.scene, true);
  const before = useModel("before.glb", compares ? display.before : 0);
  const isWiping = before.model !== undefined;

  useEffect(() => {
    try {
      const made = new Stage(canvas.current as HTMLCanvasElement);
      setStage(made);
      return () => made.close();
    } catch {
      setStage(null);
    }
  }, []);
  useEffect(() => {
    if (after.model) stage?.show(stage.after, after.model, after.view);
  }, [stage, after.model, after.view]);
  useEffect(() => stage?.show(stage.before, before.model), [stage, before.model]);
  useEffect(() => stage?.play(plays ? after.model : undefined), [stage, after.model, plays]);
  useEffect(() => stage?.setWipe(isWiping ? wipe : undefined), [stage, isWiping, wipe]);
  useEffect(() => stage?.outline(selected.map((facts) => facts.outline)), [stage, selected]);
  useEffect(() => {
    const made = stage && tileSize ? new World(stage, tileSize) : undefined;
    setWorld(made);
    return () => made?.close();
  }, [stage, tileSize]);
  useEffect(() => world?.renew(display.scene), [world, display.scene]);
  useEffect(() => {
    if (!stage) return;
    stage.onDrawn = () => {
      world?.update();
      const camera = stage.camera.position
        .toArray()
        .map((value) => value.toFixed(1))
        .join(", ");
      setDrawn({
        revision: after.revision,
        triangles: world?.triangles ?? after.model?.triangles ?? 0,
        camera,
        tiles: world?.names ?? [],
      });
    };
    stage.draw();
  }, [stage, world, after]);

  const pick = ({ clientX, clientY, shiftKey }: MouseEvent) => {
    if (!stage || Math.hypot(clientX - pressed.current.x, clientY - pressed.current.y) > 4) return;
    const caster = stage.rayAt(clientX, clientY);
    const tile = world?.tileAt(caster);
    const { origin, direction } = caster.ray;
    onPick(world && !tile ? undefined : { origin: origin.toArray(), direction: direction.toArray(), tile }, shiftKey);
  };

  return (
    <section className="viewport" aria-label="Scene" data-scene={drawn.revision} data-tiles={drawn.tiles.join(" ")}>
      <canvas
        ref={canvas}
        tabIndex={0}
        onPointerDown={(event) => (pressed.current = { x: event.clientX, y: event.clientY })}
        onClick={pick}
      />
      {stage === null && <p className="empty">This browser gives no WebGL 2, so the scene cannot be drawn.</p>}
      {stage && drawn.triangles === 0 && (
        <p className="empty">{display.is_busy || world ? "Working…" : "The scene is empty."}</p>
      )}
      {isWiping && <Wipe share={wipe} onMove={setWipe} />}
      {children}
      <footer>
        <span aria-label="Triangles">{Math.round(drawn.triangles).toLocaleString("en")} triangles</span>
        {world && <span>{drawn.tiles.length} tiles</span>}
        <span aria-label="Camera" title="Where the camera is">
          {drawn.camera}
        </span>
        <span className="tips">Drag to turn · right-drag to slide · W A S D Q E to fly · click to inspect</span>
        {(after.model?.clips.length ?? 0) > 0 && (
          <button aria-pressed={plays} onClick={() => setPlays(!plays)}>
            Play
          </button>
        )}
        <button title="Bring the selection, or all, into view (F)" onClick={() => stage?.frame()}>
          Frame
        </button>
      </footer>
    </section>
  );
}
