import type { Connection } from "../../protocol/wire/connection.ts";
import { messageOf } from "../../protocol/wire/errors.ts";
import { explanationPrompt, streaming } from "../questionnaire/explanations.ts";
import type { SharedQuestionnaire } from "../questionnaire/places.ts";
import type { Event } from "../questionnaire/reduce.ts";

type Explained = Extract<Event, { kind: "explained" }>;

/** Keeps the host's model writing the one explanation that the state asks for. */
export class Explainer {
  readonly #host: Connection;
  readonly #report: (event: Explained) => void;
  #running: { id: string; subject: string; cancel: AbortController } | undefined;

  constructor(host: Connection, report: (event: Explained) => void) {
    this.#host = host;
    this.#report = report;
  }

  follow(questionnaire: SharedQuestionnaire): void {
    const wanted = streaming(questionnaire);
    const subject = wanted && `${wanted.page}:${wanted.row}:${wanted.request}`;
    if (subject === this.#running?.subject) return;
    this.stop();
    if (!wanted || !subject) return;
    const id = `${Date.now()}-${Math.random()}`;
    const cancel = new AbortController();
    this.#running = { id, subject, cancel };
    this.#host.request("explain", { id, prompt: explanationPrompt(questionnaire, wanted) }, cancel.signal).then(
      ({ text }) => this.progress(id, text, "done"),
      (error) => this.progress(id, messageOf(error), "failed"),
    );
  }

  progress(id: string, text: string, status: Explained["status"] = "streaming"): void {
    if (id !== this.#running?.id) return;
    if (status !== "streaming") this.#running = undefined;
    this.#report({ kind: "explained", status, text });
  }

  stop(): void {
    this.#running?.cancel.abort();
    this.#running = undefined;
  }
}
