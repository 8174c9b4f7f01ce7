import { liveQuery } from "dexie";
import { useEffect, useState } from "react";

/** A read of the device's database that stays current. `read` must be stable. */
export function useLive<Value>(read: () => Promise<Value>): Value | undefined {
  const [value, setValue] = useState<Value>();
  useEffect(() => {
    const subscription = liveQuery(read).subscribe(setValue);
    return () => subscription.unsubscribe();
  }, [read]);
  return value;
}
