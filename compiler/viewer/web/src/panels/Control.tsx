// A slider, switch, picker or field for one parameter. Its text is as `--set` takes it.
import { useId, useState } from "react";
import { Color } from "three";

import type { Argument, Parameter } from "../protocol";
import { TextField } from "./fields";

/** Of a value that the program has sent. */
export function settingFor(type: string, value: unknown): string {
  if (value === null || value === undefined) return "";
  if (typeof value === "number") return String(Number(value.toPrecision(6)));
  if (!Array.isArray(value)) return typeof value === "object" ? JSON.stringify(value) : String(value);
  if (type === "color") return `#${new Color().fromArray(value as number[]).getHexString()}`;
  return value.map((item) => (typeof item === "number" ? settingFor("", item) : JSON.stringify(item))).join(", ");
}

/** A power of ten that gives a slider some hundred places. */
function stepFor(type: string, [low, high]: [number, number]): number {
  return type === "int" ? 1 : Number((10 ** Math.floor(Math.log10((high - low) / 100 || 1))).toPrecision(1));
}

/** For a number without bounds: some room around the value that it starts with. */
function roomAround(type: string, text: string): [number, number] | undefined {
  if (type !== "int" && type !== "float") return undefined;
  const value = Number(text);
  const size = text === "" ? 100 : 2 * Math.abs(value) || (type === "int" ? 10 : 1);
  return Number.isFinite(size) && !Number.isNaN(value)
    ? [value < 0 ? -size : 0, Number(size.toPrecision(2))]
    : undefined;
}

interface Props {
  parameter: Parameter;
  text: string;
  isChanged: boolean;
  /** Nothing goes back to the value that is written. */
  onChange: (text: string | undefined) => void;
}

export function Control({ parameter, text, isChanged, onChange }: Props) {
  const { name, type, cases, doc } = parameter;
  const [written, setWritten] = useState(text);
  if (!isChanged && written !== text) setWritten(text);
  const range = parameter.range ?? roomAround(type, written);
  const id = useId();
  const field = (
    <TextField
      id={id}
      value={text}
      placeholder={parameter.is_optional ? "none" : ""}
      onCommit={(typed) => onChange(typed === "" && type !== "string" ? undefined : typed)}
    />
  );
  let editor = field;
  if (type === "bool" && !parameter.is_optional) {
    editor = (
      <input
        id={id}
        type="checkbox"
        role="switch"
        checked={text === "true"}
        onChange={(event) => onChange(String(event.target.checked))}
      />
    );
  } else if (cases.length > 0 || type === "bool") {
    editor = (
      <select id={id} value={text} onChange={(event) => onChange(event.target.value || "none")}>
        {parameter.is_optional && <option value="">none</option>}
        {(type === "bool" ? ["true", "false"] : cases).map((one) => (
          <option key={one}>{one}</option>
        ))}
      </select>
    );
  } else if (type === "color") {
    editor = (
      <input
        id={id}
        type="color"
        value={/^#[0-9a-f]{6}$/i.test(text) ? text : "#808080"}
        onChange={(event) => onChange(event.target.value)}
      />
    );
  }
  const share = range ? (Number(text) - range[0]) / (range[1] - range[0]) : 0;
  return (
    <div className="control" data-type={type} title={doc}>
      <label htmlFor={id}>{name.replaceAll("_", " ")}</label>
      {isChanged && (
        <button
          className="plain"
          aria-label={`Reset ${name}`}
          title="Back to what is written"
          onClick={() => onChange(undefined)}
        >
          ↺
        </button>
      )}
      {editor}
      {range && (
        <input
          type="range"
          aria-label={`${name} slider`}
          min={range[0]}
          max={range[1]}
          step={stepFor(type, range)}
          value={Number(text) || 0}
          style={{ backgroundSize: `${100 * Math.min(Math.max(share || 0, 0), 1)}% 100%` }}
          onChange={(event) => onChange(event.target.value)}
        />
      )}
    </div>
  );
}

function fromSource({ type, cases }: Parameter, source: string): string {
  if (source === "none") return "";
  if (cases.length > 0) return source.slice(source.lastIndexOf(".") + 1);
  if (type === "color") return /"(#\w{6})"/.exec(source)?.[1] ?? source;
  if (type === "int" || type === "float") return source.replace(/(?<=\d)_(?=\d)/g, "");
  return type === "string" && /^"[^"\\{]*"$/.test(source) ? source.slice(1, -1) : source;
}

function toSource({ type, cases }: Parameter, text: string): string {
  if (type === "string") return `"${text.replace(/["\\{}]/g, (sign) => `\\u{${sign.charCodeAt(0).toString(16)}}`)}"`;
  if (text === "none") return text;
  if (cases.length > 0) return `${type}.${text}`;
  return type === "color" ? `color("${text}")` : text;
}

/** The same for an argument of a filter, whose text is as a script writes it. */
export function ArgumentControl(props: {
  argument: Argument;
  given?: string;
  onChange: (source: string | undefined) => void;
}) {
  const { argument, given, onChange } = props;
  return (
    <Control
      parameter={argument}
      text={fromSource(argument, given ?? argument.text ?? argument.default ?? "")}
      isChanged={given !== undefined}
      onChange={(text) => onChange(text === undefined ? text : toSource(argument, text))}
    />
  );
}
