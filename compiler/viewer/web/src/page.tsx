// The page of `pfl view`.
import "@xyflow/react/dist/base.css";
import "./styles/frame.css";
import "./styles/controls.css";
import "./styles/graph.css";

import { useCallback, useEffect, useMemo, useState } from "react";
import { createRoot } from "react-dom/client";

import { GraphPane } from "./graph/GraphPane";
import { Controls } from "./panels/Controls";
import { Inspector, useSelection } from "./panels/Inspector";
import { Messages } from "./panels/Messages";
import { SaveDialog } from "./panels/SaveDialog";
import type { Display, Library } from "./protocol";
import { Viewport } from "./scene/Viewport";
import { Notify, useAnswer, useDisplay, useWishes } from "./state";

function Status({ display, isConnected }: { display: Display; isConnected: boolean }) {
  const hasFailed = display.messages.some((message) => message.is_error);
  const [state, text] = !isConnected
    ? ["failed", "PFL has stopped"]
    : display.is_busy
      ? ["busy", [display.is_draft && "Draft", display.task || "working"].filter(Boolean).join(" · ")]
      : hasFailed
        ? ["failed", "Error"]
        : ["done", display.seconds > 0 ? `Done in ${display.seconds.toFixed(2)} s` : "Live"];
  return (
    <div className="status" role="status" data-state={state}>
      {text}
    </div>
  );
}

function Workbench({ display, isConnected }: { display: Display; isConnected: boolean }) {
  const [notice, setNotice] = useState<{ text: string; isError: boolean }>();
  const notify = useCallback((text: string, isError = false) => setNotice({ text, isError }), []);
  useEffect(() => {
    const timer = setTimeout(() => setNotice(undefined), 7000);
    return () => clearTimeout(timer);
  }, [notice]);

  const [wishes, wish] = useWishes(display, notify);
  const { answer: library } = useAnswer<Library>("library", {}, display.script_revision);
  const selection = useSelection(display.scene, notify);
  const [compares, setCompares] = useState(false);
  const [showsGraph, setShowsGraph] = useState(false);
  const [saves, setSaves] = useState(false);
  const classes = useMemo(() => library?.classes.map((name) => <option key={name} value={name} />), [library]);
  const title = [display.script, display.input].filter(Boolean).join(" on ") || "The REPL's scene";
  useEffect(() => {
    document.title = `${title} · PFL`;
  }, [title]);

  return (
    <Notify value={notify}>
      <header>
        <img src="icon.svg" alt="" />
        <h1>{title}</h1>
        <Status display={display} isConnected={isConnected} />
        <button
          aria-pressed={compares && display.before > 0}
          disabled={display.before === 0}
          onClick={() => setCompares(!compares)}
        >
          Compare
        </button>
        {display.script && (
          <button aria-pressed={showsGraph} onClick={() => setShowsGraph(!showsGraph)}>
            Graph
          </button>
        )}
        <button className="primary" disabled={display.scene === 0} onClick={() => setSaves(true)}>
          Save…
        </button>
      </header>
      <main>
        {(display.script ?? display.input) && (
          <Controls display={display} library={library} wishes={wishes} wish={wish} selected={selection.objects} />
        )}
        <div className="middle">
          <Viewport display={display} compares={compares} selected={selection.objects} onPick={selection.pick}>
            <Messages messages={display.messages} printed={display.printed} hasScene={display.scene > 0} />
          </Viewport>
          {showsGraph && <GraphPane scriptRevision={display.script_revision} library={library} />}
        </div>
        {selection.objects.length > 0 && <Inspector selection={selection} map={display.map} />}
      </main>
      <datalist id="classes">{classes}</datalist>
      {saves && <SaveDialog display={display} onClose={() => setSaves(false)} />}
      {notice && (
        <div className="notice" role="alert" data-error={notice.isError}>
          {notice.text}
        </div>
      )}
    </Notify>
  );
}

function Page() {
  const { display, isConnected } = useDisplay();
  if (display) return <Workbench display={display} isConnected={isConnected} />;
  return <p className="empty">{isConnected ? "" : "PFL has stopped."}</p>;
}

createRoot(document.getElementById("page") as HTMLElement).render(<Page />);
