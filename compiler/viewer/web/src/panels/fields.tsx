// Small parts that the panels and the graph share.
import { type InputHTMLAttributes, type ReactNode, useEffect, useRef, useState } from "react";

interface TextProps extends Omit<InputHTMLAttributes<HTMLInputElement>, "value"> {
  value: string;
  onCommit: (text: string) => void;
}

/** What is typed counts at Enter or on leaving, and Escape takes it back. */
export function TextField({ value, onCommit, ...rest }: TextProps) {
  const [typed, setTyped] = useState<string>();
  const commit = () => {
    if (typed !== undefined && typed !== value) onCommit(typed);
    setTyped(undefined);
  };
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      {...rest}
      value={typed ?? value}
      onChange={(event) => setTyped(event.target.value)}
      onBlur={commit}
      onKeyDown={(event) => {
        if (event.key === "Enter") commit();
        if (event.key === "Escape") setTyped(undefined);
      }}
    />
  );
}

export function Dialog({ title, onClose, children }: { title: string; onClose: () => void; children: ReactNode }) {
  const dialog = useRef<HTMLDialogElement>(null);
  useEffect(() => {
    dialog.current?.showModal();
    dialog.current?.querySelector("input")?.select();
  }, []);
  return (
    <dialog
      ref={dialog}
      aria-label={title}
      onClose={onClose}
      onPointerDown={(event) => event.target === dialog.current && onClose()}
    >
      <div>
        <h2>{title}</h2>
        {children}
      </div>
    </dialog>
  );
}

interface Choice {
  id: string;
  group: string;
  title: string;
  signature?: string;
  doc: string;
}

/** A list to search. Enter takes the one that is marked. */
export function Chooser(props: {
  title: string;
  choices: Choice[];
  onChoose: (id: string) => void;
  onClose: () => void;
}) {
  const [search, setSearch] = useState("");
  const [marked, setMarked] = useState(0);
  const wanted = search.trim().toLowerCase();
  const rank = ({ title, doc }: Choice) =>
    [title === wanted, title.startsWith(wanted), title.includes(wanted), doc.toLowerCase().includes(wanted)].indexOf(
      true,
    );
  const found = props.choices
    .filter((choice) => rank(choice) >= 0)
    .sort((a, b) => rank(a) - rank(b))
    .slice(0, 120);
  const choose = (choice?: Choice) => {
    if (!choice) return;
    props.onChoose(choice.id);
    props.onClose();
  };
  return (
    <Dialog title={props.title} onClose={props.onClose}>
      <input
        type="search"
        placeholder="Search"
        aria-label="Search"
        onChange={(event) => {
          setSearch(event.target.value);
          setMarked(0);
        }}
        onKeyDown={(event) => {
          const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
          if (step) setMarked(Math.min(Math.max(marked + step, 0), found.length - 1));
          if (event.key === "Enter") choose(found[marked]);
        }}
      />
      <ul className="choices" role="listbox">
        {found.map((choice, index) => (
          <li
            key={choice.id}
            role="option"
            aria-selected={index === marked}
            ref={index === marked ? (item) => item?.scrollIntoView({ block: "nearest" }) : undefined}
            onClick={() => choose(choice)}
          >
            <b>{choice.title}</b>
            <code>{choice.signature}</code>
            <em>{choice.group}</em>
            <p>{choice.doc}</p>
          </li>
        ))}
        {found.length === 0 && <p className="hint">Nothing has that in its name or its description.</p>}
      </ul>
    </Dialog>
  );
}
