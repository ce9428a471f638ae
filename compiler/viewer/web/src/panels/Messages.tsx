// Errors, warnings and what the script has printed, over the scene.
import type { Message } from "../protocol";

function Entry({ message }: { message: Message }) {
  const { place } = message;
  return (
    <article data-error={message.is_error}>
      {place && <small>{`${place.file}:${place.line}:${place.column}`}</small>}
      <p>{message.text}</p>
      {place && (
        <pre>
          <span>{place.line}</span>
          {place.before}
          <mark>{place.marked || " "}</mark>
          {place.after}
        </pre>
      )}
      {[message.hint, ...message.notes].filter(Boolean).map((line, index) => (
        <p key={index} className="hint">
          {line}
        </p>
      ))}
    </article>
  );
}

export function Messages({ messages, printed, hasScene }: { messages: Message[]; printed: string; hasScene: boolean }) {
  const errors = messages.filter((message) => message.is_error);
  const warnings = messages.filter((message) => !message.is_error);
  return (
    <div className="messages">
      {errors.length > 0 && (
        <section className="errors" aria-label="Errors">
          {errors.map((message, index) => (
            <Entry key={index} message={message} />
          ))}
          {hasScene && <p className="hint">The scene below is the last that worked.</p>}
        </section>
      )}
      {warnings.length > 0 && (
        <details aria-label="Warnings">
          <summary className="warning">
            {warnings.length === 1 ? warnings[0].text : `${warnings.length} warnings`}
          </summary>
          {warnings.map((message, index) => (
            <Entry key={index} message={message} />
          ))}
        </details>
      )}
      {printed && (
        <details aria-label="Output">
          <summary>{printed.trimEnd().split("\n").at(-1)}</summary>
          <pre>{printed}</pre>
        </details>
      )}
    </div>
  );
}
