// Edits that no sidecar has confirmed, in the browser's storage. Each tab has a key of its own for each questionnaire.
import { slotKey } from "../../protocol/answers/sheet.ts";
import { JOURNAL_KEPT_MS } from "../../protocol/constants.ts";
import type { LoggedEdit, SlotText } from "../../protocol/schemas/answers.ts";
import type { Intent } from "../../protocol/schemas/intent.ts";

const KEY_PREFIX = "ask-sidecar unsent ";

/** `begunAt` comes from the answers that the edit was made on, and tells one run of a questionnaire from another. */
export type KeptEdit = LoggedEdit & { begunAt: number };
/** Version 1 stored intents, which can be made into edits only once the questions are known. */
export type FormerEdit = Extract<Intent, { kind: "check" | "checkNone" | "clearQuestion" | "type" }>;

interface Log {
  edits: KeptEdit[];
  former: FormerEdit[];
  question: string;
}
type Stored = { savedAt: number } & ({ version: 1; edits: FormerEdit[] } | ({ version: 2 } & Log));

function read(key: string): (Log & { savedAt: number }) | undefined {
  const found: Stored | null = JSON.parse(localStorage.getItem(key) ?? "null");
  if (found?.version === 1) return { savedAt: found.savedAt, edits: [], former: found.edits, question: "" };
  return found?.version === 2 ? found : undefined;
}

/** Reads the stored logs, and deletes those that are too old. */
export function storedLogs(isWanted: (id: string) => boolean): (Log & { key: string; id: string; savedAt: number })[] {
  const idOf = (key: string): string => key.slice(KEY_PREFIX.length).split(" ")[0] ?? "";
  const keys = Object.keys(localStorage).filter((key) => key.startsWith(KEY_PREFIX) && isWanted(idOf(key)));
  return keys.flatMap((key) => {
    const log = read(key);
    const isOld = log && log.savedAt <= Date.now() - JOURNAL_KEPT_MS;
    if (isOld) localStorage.removeItem(key);
    return log && !isOld ? { ...log, key, id: idOf(key) } : [];
  });
}

/** The last text of each box. */
export function textsOfLog({ edits, former }: Omit<Log, "question">): SlotText[] {
  const typed = [
    ...former.flatMap((edit) => (edit.kind === "type" ? { log: "", slot: edit, text: edit.text } : [])),
    ...edits.flatMap(({ log, edit }) =>
      edit.kind === "text" && edit.to !== edit.from ? { log, slot: edit.slot, text: edit.to } : [],
    ),
  ];
  const byBox = new Map(typed.map(({ log, slot, text }) => [`${log} ${slotKey(slot)}`, { slot, text }]));
  return [...byBox.values()].filter(({ text }) => text.trim());
}

export class StoredLog {
  readonly #id: string;
  readonly #key: string;
  #isSaved = false;

  constructor(id: string, name: string) {
    this.#id = id;
    this.#key = `${KEY_PREFIX}${id} ${name}`;
  }

  /** Whether another tab has taken this log over since it was last saved. */
  get isTaken(): boolean {
    return this.#isSaved && localStorage.getItem(this.#key) === null;
  }

  /** Removes the other tabs' logs from storage and returns their edits. Save those at once. */
  takeOthers(): Log {
    const others = storedLogs((id) => id === this.#id).filter(({ key }) => key !== this.#key);
    for (const { key } of others) localStorage.removeItem(key);
    const edits = new Map(others.flatMap((log) => log.edits).map((each) => [`${each.log} ${each.number}`, each]));
    const question = others.find((log) => log.question)?.question ?? "";
    return { edits: [...edits.values()], former: others.flatMap((log) => log.former), question };
  }

  save(unsent: KeptEdit[], former: FormerEdit[], question: string): void {
    const edits = unsent.map(({ log, number, begunAt, edit }) => ({ log, number, begunAt, edit }));
    const stored: Stored = { version: 2, savedAt: Date.now(), question, edits, former };
    try {
      if (edits.length + former.length > 0) localStorage.setItem(this.#key, JSON.stringify(stored));
      else localStorage.removeItem(this.#key);
      this.#isSaved = edits.length + former.length > 0;
    } catch {
      // The storage is full. The edits are still sent from memory.
    }
  }
}
