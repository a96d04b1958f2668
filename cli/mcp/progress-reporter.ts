import type { ToolCall } from "./client-forms.ts";

const KEEP_ALIVE_MS = 5000;
const WHERE_TO_ANSWER = {
  form: "Waiting for the user",
  inbox: "Answer in the ask-sidecar inbox or on its web page",
  parent: "Answer in the pi or editor that started this agent",
};

/** Reports a call's progress. Nothing else can extend a client's time-out, or tell its user where to answer. */
export class ProgressReporter {
  readonly #request: ToolCall["request"];
  readonly #timer = setInterval(() => this.#send(), KEEP_ALIVE_MS);
  #message = WHERE_TO_ANSWER.form;
  #progress = 0;

  constructor({ request }: ToolCall) {
    this.#request = request;
  }

  /** Says where to answer, both now and in every later report. */
  pointTo(screen: keyof typeof WHERE_TO_ANSWER): void {
    this.#message = WHERE_TO_ANSWER[screen];
    this.#send();
  }

  stop(): void {
    clearInterval(this.#timer);
  }

  #send(): void {
    const progressToken = this.#request._meta?.progressToken;
    if (progressToken === undefined) return;
    const params = { progressToken, progress: ++this.#progress, message: this.#message };
    this.#request.notify({ method: "notifications/progress", params }).catch(() => {});
  }
}
