// What a page is told of questionnaires that have ended. Only the fields that are named here get there.
import type { SharedLink } from "../../client/inbox/shared-link.ts";
import { clip } from "../../protocol/clean-text.ts";
import { LIMITS } from "../../protocol/constants.ts";
import type { Question } from "../../protocol/schemas/call.ts";
import type { Answer, Details, Image } from "../../protocol/schemas/details.ts";
import type { PastQuestionnaire } from "../../protocol/schemas/journal.ts";
import type { Params, Result } from "../../protocol/schemas/methods.ts";
import { withTilde } from "../../protocol/state-folder/folders.ts";
import { WEB_LIMITS } from "./limits.ts";

const TEXT_CHARACTERS = 2000;

type Clip = (text: string | undefined) => string | undefined;

/** The page is not told an image's path. The schema requires the field, so it is left empty. */
const briefImage = ({ id, name, mimeType, bytes }: Image): Image => ({ id, name, mimeType, bytes, path: "" });

const briefQuestion = ({
  question,
  tab,
  options,
  multiSelect,
  allowSkip,
  secret,
  omit,
  waitKind,
}: Question): Question => ({
  ...{ tab, multiSelect, allowSkip, secret, omit, waitKind },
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

/** Unsent text is included only with `isWhole`, or for a missed questionnaire. The journal holds no secret. */
function briefPast(past: PastQuestionnaire, isWhole: boolean): PastQuestionnaire {
  const { id, askedAt, endedAt, asker, details, unsent, applied, awaited, isNotTaken, missed } = past;
  return {
    ...{ id, askedAt, endedAt, awaited, isNotTaken },
    asker: asker && { name: asker.name, cwd: asker.cwd && withTilde(asker.cwd) },
    details: briefDetails(details, isWhole),
    missed: missed && { cause: missed.cause, why: missed.why, howToGoOn: missed.howToGoOn },
    unsent: isWhole || missed ? unsent : undefined,
    applied: isWhole ? applied : undefined,
  };
}

/** The newest entries of the journal, which all sidecars share. */
export class PastAnswers {
  readonly #sidecar: Pick<SharedLink, "searchJournal" | "dismiss">;
  #reading: Promise<unknown> = Promise.resolve();
  /** The searches that wait for their turn, keyed by their parameters. */
  readonly #next = new Map<string, Promise<Result<"journal/search">>>();

  constructor(sidecar: Pick<SharedLink, "searchJournal" | "dismiss">) {
    this.#sidecar = sidecar;
  }

  /** The one entry that `id` names, or the missed ones, or those that are not missed. */
  newest({ limit, id, missed = false }: Params<"journal/search">): Promise<Result<"journal/search">> {
    if (id !== undefined) return this.#read({ id, limit: 1 });
    const search = { missed, limit: Math.min(limit, missed ? LIMITS.dismissals : WEB_LIMITS.pastAnswers) };
    const name = JSON.stringify(search);
    // Every page asks after each ending. Those that ask during one reading share the next.
    const next =
      this.#next.get(name) ??
      this.#reading.then(() => {
        this.#next.delete(name);
        return this.#read(search);
      });
    this.#next.set(name, next);
    this.#reading = Promise.allSettled([this.#reading, next]).then(() => {});
    return next;
  }

  dismiss({ ids }: Params<"journal/dismiss">): Promise<void> {
    return this.#sidecar.dismiss(ids);
  }

  async #read(search: Pick<Params<"journal/search">, "id" | "limit" | "missed">): Promise<Result<"journal/search">> {
    const { total, items } = await this.#sidecar.searchJournal({ ...search, words: [], endings: true });
    return { total, items: items.map((past) => briefPast(past, search.id !== undefined)) };
  }
}
