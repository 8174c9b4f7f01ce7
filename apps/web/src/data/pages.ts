import type { Collection, Records } from "@lapdesk/protocol";
import { NO_RECORDS, TableEditor, type Tables } from "./tables";

/**
 * Records are stored a few hundred to a row, as JSON. Reading a thousand rows at launch takes
 * several times longer than reading sixteen.
 */
export interface RecordPage {
  collection: Collection;
  /** The last character of its records' ids. */
  ending: string;
  json: string;
}

/** The pages that hold these records, as they are in `tables`. */
export function pagesOf(
  tables: Tables,
  records: Array<[Collection, string, ...unknown[]]>,
): RecordPage[] {
  const places = new Map(
    records.map(([collection, id]) => [
      collection + id.slice(-1),
      { collection, ending: id.slice(-1) },
    ]),
  );
  return [...places.values()].map(({ collection, ending }) => ({
    collection,
    ending,
    json: JSON.stringify([...tables[collection].values()].filter(({ id }) => id.endsWith(ending))),
  }));
}

export function everyPage(tables: Tables): RecordPage[] {
  const collections = Object.keys(tables) as Collection[];
  return pagesOf(
    tables,
    collections.flatMap((name) =>
      [...tables[name].keys()].map((id): [Collection, string] => [name, id]),
    ),
  );
}

export function readPages(pages: RecordPage[]): Tables {
  const editor = new TableEditor(NO_RECORDS);
  for (const { collection, json } of pages) {
    for (const record of JSON.parse(json) as Array<Records[Collection]>)
      editor.put(collection, record);
  }
  return editor.tables;
}
