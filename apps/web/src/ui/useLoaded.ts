import { useEffect, useEffectEvent, useState } from "react";
import { describeError } from "../data/notices";

export interface Loaded<Value> {
  value: Value | undefined;
  problem: string | null;
}

/** Loads again whenever the key changes, keeping the last value meanwhile. A null key loads nothing. */
export function useLoaded<Value>(key: string | null, load: () => Promise<Value>): Loaded<Value> {
  const [loaded, setLoaded] = useState<Loaded<Value>>({ value: undefined, problem: null });
  const start = useEffectEvent(load);
  useEffect(() => {
    if (key === null) return undefined;
    let isCurrent = true;
    start().then(
      (value) => isCurrent && setLoaded({ value, problem: null }),
      (error: unknown) =>
        isCurrent && setLoaded({ value: undefined, problem: describeError(error) }),
    );
    return () => void (isCurrent = false);
  }, [key]);
  return loaded;
}
