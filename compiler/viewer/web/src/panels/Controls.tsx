// The panel on the left: the seed, the script's params and filters, and the stack.
import type { Display, Facts, Graph, Library, Wishes } from "../protocol";
import { useAnswer, type Wish } from "../state";
import { ArgumentControl, Control, settingFor } from "./Control";
import { TextField } from "./fields";
import { Stack, withEntry } from "./Stack";

interface Props {
  display: Display;
  library?: Library;
  wishes: Wishes;
  wish: Wish;
  selected: Facts[];
}

function Seed({ seed, wish }: { seed: string; wish: Wish }) {
  const step = (by: bigint) => wish(() => ({ seed: String((/^-?\d+$/.test(seed) ? BigInt(seed) : 0n) + by) }));
  return (
    <div className="control seed">
      <label htmlFor="seed">seed</label>
      <button aria-label="Previous seed" onClick={() => step(-1n)}>
        ‹
      </button>
      <TextField
        id="seed"
        value={seed}
        inputMode="numeric"
        onCommit={(text) => wish(() => ({ seed: text.trim() || "0" }))}
      />
      <button aria-label="Next seed" onClick={() => step(1n)}>
        ›
      </button>
    </div>
  );
}

/** The filters that the script's own statements call, with those of their arguments that are constants. */
function CalledFilters({ display, wishes, wish }: Props) {
  const { answer: graph } = useAnswer<Graph>("graph", {}, display.script_revision);
  const calls = graph?.has_syntax_errors ? [] : (graph?.blocks.filter((block) => block.kind === "filter") ?? []);
  return calls.map((block) => {
    const inputs = block.inputs.slice(1).filter((input) => !input.is_wired);
    if (inputs.length === 0) return null;
    return (
      <section key={block.id} className="card" aria-label={`${block.title} at line ${block.line}`}>
        <h3 title={block.doc}>
          {block.title} <small>line {block.line}</small>
        </h3>
        {inputs.map((input) => {
          const isSame = (one: Wishes["overrides"][number]) => one.block === block.id && one.input === input.name;
          const set = (text?: string) =>
            wish(({ overrides }) => ({
              overrides: [
                ...overrides.filter((one) => !isSame(one)),
                ...(text === undefined ? [] : [{ block: block.id, input: input.name, text }]),
              ],
            }));
          return (
            <ArgumentControl
              key={input.name}
              argument={input}
              given={wishes.overrides.find(isSame)?.text}
              onChange={set}
            />
          );
        })}
      </section>
    );
  });
}

export function Controls(props: Props) {
  const { display, wishes, wish } = props;
  return (
    <aside className="controls" aria-label="Controls">
      <h2>Parameters</h2>
      <Seed seed={wishes.seed} wish={wish} />
      {display.parameters.map((parameter) => {
        const given = Object.hasOwn(wishes.settings, parameter.name) ? wishes.settings[parameter.name] : undefined;
        return (
          <Control
            key={parameter.name}
            parameter={parameter}
            text={given ?? settingFor(parameter.type, parameter.value)}
            isChanged={given !== undefined}
            onChange={(text) => wish(({ settings }) => ({ settings: withEntry(settings, parameter.name, text) }))}
          />
        );
      })}
      <h2>Filters</h2>
      {display.script && <CalledFilters {...props} />}
      <Stack library={props.library} stack={wishes.stack} wish={wish} selected={props.selected} />
    </aside>
  );
}
