import { type ReactNode, useRef } from "react";
import { deferred } from "../../ui/deferred";
import { useCardDragging } from "../layout";
import { HomeRow, ROW_PIXELS, type RowsProps } from "./HomeRow";

/** A virtual list measures before it shows anything, so at launch these stand in for a moment. */
function FirstRows({ rows }: RowsProps): ReactNode {
  return (
    <div className="first-rows">
      {rows.slice(0, Math.ceil(innerHeight / ROW_PIXELS)).map((row) => (
        <HomeRow key={row.key} row={row} />
      ))}
    </div>
  );
}

const Rows = deferred<RowsProps>(async () => {
  await new Promise(requestAnimationFrame);
  return (await import("./VirtualRows")).VirtualRows;
}, FirstRows);

export function HomeList(props: RowsProps): ReactNode {
  const area = useRef<HTMLDivElement>(null);
  useCardDragging(area);
  return (
    <div ref={area} className="home-list">
      <Rows {...props} />
    </div>
  );
}
