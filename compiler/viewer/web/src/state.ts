// The page's ties to the program: what that displays, and what the user wishes.
import { createContext, useCallback, useEffect, useRef, useState } from "react";

import { type Display, get, post, textOf, type Wishes } from "./protocol";

/** Tells the user something for a few seconds. */
export const Notify = createContext<(text: string, isError?: boolean) => void>(() => undefined);

export function useDisplay(): { display?: Display; isConnected: boolean } {
  const [display, setDisplay] = useState<Display>();
  const [isConnected, setConnected] = useState(true);
  useEffect(() => {
    let isWanted = true;
    const follow = async () => {
      for (let revision = 0; isWanted;) {
        try {
          const next = await get<Display>("display", { after: String(revision) });
          revision = next.revision;
          setDisplay(next);
          setConnected(true);
        } catch {
          setConnected(false);
          await new Promise((resolve) => setTimeout(resolve, 2000));
        }
      }
    };
    void follow();
    return () => {
      isWanted = false;
    };
  }, []);
  return { display, isConnected };
}

export type Wish = (change: (old: Wishes) => Partial<Wishes>) => void;

/** Only the newest wishes are sent, and one request at a time, so that they cannot overtake each other. */
export function useWishes(display: Display, complain: (text: string, isError: boolean) => void): [Wishes, Wish] {
  const [wishes, setWishes] = useState(display.wishes);
  const newest = useRef(wishes);
  const isSending = useRef(false);

  const wish = useCallback<Wish>(
    (change) => {
      setWishes((newest.current = { ...newest.current, ...change(newest.current) }));
      if (isSending.current) return;
      isSending.current = true;
      const send = async () => {
        for (let sent: Wishes | undefined; sent !== newest.current;) {
          sent = newest.current;
          await post("wishes", sent).catch((error: unknown) => complain(textOf(error), true));
        }
        isSending.current = false;
      };
      void send();
    },
    [complain],
  );

  // The program has dropped them, as they name places in the old text.
  const scriptRevision = useRef(display.script_revision);
  useEffect(() => {
    if (scriptRevision.current === display.script_revision) return;
    scriptRevision.current = display.script_revision;
    setWishes((newest.current = { ...newest.current, overrides: [] }));
  }, [display.script_revision]);
  return [wishes, wish];
}

/** Asks again whenever the query or the revision changes, and keeps the last answer meanwhile. */
export function useAnswer<T>(
  name: string,
  query: Record<string, string>,
  revision: unknown,
): { answer?: T; error?: string } {
  const [state, setState] = useState<{ answer?: T; error?: string }>({});
  const key = JSON.stringify(query);
  useEffect(() => {
    let isWanted = true;
    get<T>(name, JSON.parse(key) as Record<string, string>).then(
      (answer) => isWanted && setState({ answer }),
      (error: unknown) => isWanted && setState((old) => ({ ...old, error: textOf(error) })),
    );
    return () => {
      isWanted = false;
    };
  }, [name, key, revision]);
  return state;
}
