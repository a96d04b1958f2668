// What a page is told of questionnaires that have ended. Only the fields that are named here get there.
import type { SharedLink } from "../../client/inbox/shared-link.ts";
import { clip } from "../../protocol/clean-text.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { Answer, Details, Image } from "../../protocol/schemas/details.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";
import { WEB_LIMITS } from "./limits.ts";

const TEXT_CHARACTERS = 2000;

type Clip = (text: string | undefined) => string | undefined;

/** The schema requires a path. */
const briefImage = ({ id, name, mimeType, bytes }: Image): Image => ({ id, name, mimeType, bytes, path: "" });

const briefQuestion = ({ question, tab, options, multiSelect, allowSkip, secret, omit }: Question): Question => ({
  ...{ tab, multiSelect, allowSkip, secret, omit },
  question: clip(question, TEXT_CHARACTERS),
  options: options.map(({ label, recommended }) => ({ label, recommended })),
});

const briefAnswer = (
  { tab, kind, source, secret, options, custom, customNote, images }: Answer,
  clipped: Clip,
): Answer => ({
  ...{ tab, kind, source, secret },
  options: options.map(({ number, label, note }) => ({ number, label, note: clipped(note) })),
  custom: clipped(custom),
  customNote: clipped(customNote),
  images: images?.map(briefImage),
});

/** With `isWhole`, what the person typed is not cut. */
export function briefDetails(details: Details, isWhole = false): Details {
  const clipped: Clip = (text) => (text && !isWhole ? clip(text, TEXT_CHARACTERS) : text);
  const { version, title, ending, source, about, answeredOn, origin } = details;
  return {
    ...{ version, title, ending, source, about, answeredOn, origin },
    questions: details.questions.map(briefQuestion),
    answers: details.answers.map((answer) => briefAnswer(answer, clipped)),
    message: clipped(details.message),
    images: details.images?.map(briefImage),
  };
}

/** The newest entries of the journal, which all sidecars share. */
export class PastAnswers {
  readonly #sidecar: Pick<SharedLink, "searchJournal" | "dismiss">;
  #reading: Promise<unknown> = Promise.resolve();
  #next: Promise<Result<"journal/search">> | undefined;

  constructor(sidecar: Pick<SharedLink, "searchJournal" | "dismiss">) {
    this.#sidecar = sidecar;
  }

  async newest({ limit, id }: Params<"journal/search">): Promise<Result<"journal/search">> {
    if (id !== undefined) return this.#read(id);
    // Every page asks after each ending. Those that ask during one reading share the next.
    this.#next ??= this.#reading.then(() => {
      this.#next = undefined;
      const reading = this.#read();
      this.#reading = reading.catch(() => {});
      return reading;
    });
    const { total, items } = await this.#next;
    return { total, items: items.slice(0, limit) };
  }

  /** The one that `id` names comes whole, with what was not sent. */
  async #read(id?: string): Promise<Result<"journal/search">> {
    const { pastAnswers } = WEB_LIMITS;
    const found = await this.#sidecar.searchJournal({
      words: [],
      id,
      endings: true,
      limit: pastAnswers,
    });
    const brief = ({ asker, details, unsent, applied, ...past }: PastQuestionnaire): PastQuestionnaire => ({
      ...{ id: past.id, askedAt: past.askedAt, endedAt: past.endedAt },
      ...(id !== undefined && { unsent, applied }),
      asker: asker?.cwd ? { ...asker, cwd: withTilde(asker.cwd) } : asker,
      details: briefDetails(details, id !== undefined),
    });
    return { total: found.total, items: found.items.map(brief) };
  }
}
