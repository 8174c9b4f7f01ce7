import { type ReactNode, useLayoutEffect, useRef, useState } from "react";
import { type CacheSnapshot, VList, type VListHandle } from "virtua";
import { useClient } from "../../data/hooks";
import { HomeRow, ROW_PIXELS, type RowsProps } from "./HomeRow";

interface Position {
  offset: number;
  cache: CacheSnapshot;
}

/** Only the rows on screen exist. Each view comes back where it was left. */
export function VirtualRows({ rows, view }: RowsProps): ReactNode {
  const { memory } = useClient();
  const list = useRef<VListHandle>(null);
  const [cache] = useState(() => (memory.get(`home ${view}`) as Position | undefined)?.cache);
  useLayoutEffect(() => {
    const handle = list.current as VListHandle;
    handle.scrollTo((memory.get(`home ${view}`) as Position | undefined)?.offset ?? 0);
    return () =>
      void memory.set(`home ${view}`, { offset: handle.scrollOffset, cache: handle.cache });
  }, [memory, view]);

  return (
    <VList ref={list} data={rows} cache={cache} itemSize={ROW_PIXELS} bufferSize={ROW_PIXELS}>
      {(row) => <HomeRow key={row.key} row={row} />}
    </VList>
  );
}
