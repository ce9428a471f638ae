// Filters from the library that run after the script, from the top down.
import { useState } from "react";

import type { Facts, Library, StackedFilter } from "../protocol";
import type { Wish } from "../state";
import { ArgumentControl } from "./Control";
import { Chooser } from "./fields";

/** Without a value, the entry is taken out. */
export function withEntry(record: Record<string, string>, key: string, value?: string): Record<string, string> {
  const others = Object.entries(record).filter(([name]) => name !== key);
  return Object.fromEntries(value === undefined ? others : [...others, [key, value]]);
}

const counted = (count: number) => `${count} object${count === 1 ? "" : "s"}`;

interface Props {
  library?: Library;
  stack: StackedFilter[];
  wish: Wish;
  selected: Facts[];
}

export function Stack({ library, stack, wish, selected }: Props) {
  const [chooses, setChooses] = useState(false);
  const filters = library?.filters ?? [];
  const selectedIds = selected.map((facts) => facts.id);

  const add = (name: string) => {
    const filter = filters.find((one) => one.name === name);
    if (!filter) return;
    const required = filter.parameters.flatMap((one) =>
      one.text === undefined ? [] : [[one.name, one.text] as const],
    );
    wish((old) => ({
      stack: [
        ...old.stack,
        { name, module: filter.module, arguments: Object.fromEntries(required), ids: [], is_off: false },
      ],
    }));
  };

  const card = (entry: StackedFilter, index: number) => {
    const filter = filters.find((one) => one.name === entry.name);
    const change = (part: Partial<StackedFilter>) =>
      wish((old) => ({ stack: old.stack.with(index, { ...old.stack[index], ...part }) }));
    const swap = (other: number) =>
      wish((old) => ({ stack: old.stack.with(index, old.stack[other]).with(other, old.stack[index]) }));
    return (
      <section key={index} className="card" aria-label={`${entry.name} in the stack`} data-off={entry.is_off}>
        <h3 title={filter?.doc}>
          <input
            type="checkbox"
            role="switch"
            aria-label="On"
            checked={!entry.is_off}
            onChange={() => change({ is_off: !entry.is_off })}
          />
          <span>{entry.name}</span>
          <button className="plain" aria-label="Earlier" disabled={index === 0} onClick={() => swap(index - 1)}>
            ↑
          </button>
          <button
            className="plain"
            aria-label="Later"
            disabled={index === stack.length - 1}
            onClick={() => swap(index + 1)}
          >
            ↓
          </button>
          <button
            className="plain"
            aria-label="Remove"
            onClick={() => wish((old) => ({ stack: old.stack.toSpliced(index, 1) }))}
          >
            ✕
          </button>
        </h3>
        <div className="segments">
          <button aria-pressed={entry.ids.length === 0} onClick={() => change({ ids: [] })}>
            Everything
          </button>
          <button
            aria-pressed={entry.ids.length > 0}
            disabled={selected.length === 0 && entry.ids.length === 0}
            title="Click objects in the scene, with Shift for more, and then this"
            onClick={() => selected.length > 0 && change({ ids: selectedIds })}
          >
            {entry.ids.length > 0 ? counted(entry.ids.length) : "Selection"}
          </button>
        </div>
        {filter?.parameters.map((argument) => (
          <ArgumentControl
            key={argument.name}
            argument={argument}
            given={Object.hasOwn(entry.arguments, argument.name) ? entry.arguments[argument.name] : undefined}
            onChange={(text) => change({ arguments: withEntry(entry.arguments, argument.name, text ?? argument.text) })}
          />
        ))}
      </section>
    );
  };

  return (
    <>
      {stack.map(card)}
      <button className="wide" disabled={!library} onClick={() => setChooses(true)}>
        + Add a filter
      </button>
      {chooses && (
        <Chooser
          title="Add a filter"
          choices={filters
            .toSorted((a, b) => Number(b.is_own) - Number(a.is_own) || a.module.localeCompare(b.module))
            .map(({ name, doc, is_own, module }) => ({ id: name, title: name, doc, group: is_own ? "Yours" : module }))}
          onChoose={add}
          onClose={() => setChooses(false)}
        />
      )}
    </>
  );
}
