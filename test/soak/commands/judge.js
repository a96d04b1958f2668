// Holds each question to one of three ends: answered once, waiting, or missed. It knows the product only by what the
// commands print, and by the process table and the files.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { commandOf } from "../../support/processes.js";

const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [50, 1000];

export const FAULTS = {
  vanished: "Questions that vanished",
  turnedAway: "Askers that were turned away while somebody could answer, or after they were accepted",
  hanging: "Askers that waited for nobody",
  wrongAnswers: "Answers that were lost, or that nobody gave",
  doubled: "Questions that were in two places, or answered twice",
  lostDrafts: "Lost drafts",
  background: "Background processes that were missing or doubled",
  leftovers: "Processes, sockets and temporary files that stayed",
  stuck: "Steps that could not be taken",
};

class Fault extends Error {
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

const textOf = ({ details }) => details.questions[0].question;

/** The kind of fault and its words, or nothing. `waiting` and `missed` are this question's entries in those lists. */
function faultOf(question, waiting, missed) {
  const { run, draft, sent, isStruck, answer, isRunning } = question;
  if (waiting.length + missed.length > 1) return ["doubled", "is listed more than once"];
  if (answer !== undefined && answer !== sent) return ["wrongAnswers", `got "${answer}", and "${sent}" was sent`];
  if (isRunning) {
    if (run.hasNobody) return ["hanging", "has nobody to ask, and its asker still runs"];
    if (sent !== undefined && !isStruck) return ["wrongAnswers", "was answered, and its asker still runs"];
    return waiting.length === 0 && ["vanished", "does not wait, and its asker still runs"];
  }
  if (waiting.length > 0) return ["doubled", "still waits, and its asker has gone"];
  if (!run.isKilled) {
    const code = answer === undefined ? run.hasNobody && 3 : answer === "No" ? 4 : 0;
    const kind = run.exit.code === 3 ? "turnedAway" : "wrongAnswers";
    if (run.exit.code !== code) return [kind, `exited with ${run.exit.code}: ${run.exit.stderr}`];
  }
  // A kill can come between the printing of an answer and the word that it was printed.
  if (answer !== undefined) return missed.length > 0 && !isStruck && ["doubled", "was answered, and is missed too"];
  if (missed.length === 0) return ["vanished", "has ended with no answer, and is not missed"];
  const texts = (missed[0].unsent ?? []).map(({ text }) => text);
  return draft !== "" && !texts.includes(draft) && ["lostDrafts", `is missed without its text "${draft}"`];
}

export class Judge {
  #computer;
  #patience;

  /** `patience` is how many milliseconds things may take to come right. */
  constructor(computer, patience) {
    this.#computer = computer;
    this.#patience = patience;
  }

  async checkQuestions(questions) {
    await this.#eventually(async () => {
      const lists = await Promise.all([this.#json("list"), this.#json("history", "--missed")]);
      for (const question of questions) {
        const waiting = lists[0].filter((entry) => entry.question === question.text);
        const missed = lists[1].filter((entry) => textOf(entry) === question.text);
        const [kind, words] = faultOf(question, waiting, missed) || [];
        const listed = JSON.stringify({ waiting, missed: missed.map(({ details: _, ...entry }) => entry) });
        if (kind) return new Fault(kind, `${question.text} (${question.kind}) ${words}. Listed: ${listed}`);
      }
    });
  }

  /** It runs no command, since any command would start the service. */
  async checkBackground() {
    const computer = this.#computer;
    await this.#eventually(() => {
      const [services, shared] = [computer.servicePids().length, computer.sharedPids().length];
      if (services === (computer.service ? 1 : 0) && (shared === 1 || (shared === 0 && !computer.takesQuestions)))
        return;
      return new Fault("background", `${services} services and ${shared} shared sidecars run.`);
    });
  }

  checkDraft({ text, draft }, shown) {
    if (!shown.includes(draft)) throw new Fault("lostDrafts", `${text} opened without "${draft}": ${shown}`);
  }

  /** An answer that a kill struck may have been given again, so only the others are counted. */
  async checkHistory(questions) {
    const answered = (await this.#json("history")).filter(({ details }) => details.ending === "submitted");
    for (const { text, answer, earlierAnswers } of questions.filter(({ isStruck }) => !isStruck)) {
      const count = answered.filter((entry) => textOf(entry) === text).length;
      if (count === earlierAnswers + (answer === undefined ? 0 : 1)) continue;
      throw new Fault(count === 0 ? "vanished" : "doubled", `${text} has ${count} answers in the history.`);
    }
  }

  async checkNoProcessStays() {
    await this.#eventually(() => {
      const left = this.#computer.scratch.processes().map(commandOf);
      return left.length > 0 && new Fault("leftovers", left.join(", "));
    });
  }

  /** It can be called only once no process stays. A host's socket is swept when its host has gone, which is the soak. */
  checkNoFileStays() {
    const { root, tmp } = this.#computer.scratch;
    const left = readdirSync(root, { recursive: true, withFileTypes: true })
      .filter((entry) => !entry.isDirectory() && !entry.name.startsWith(`${process.pid}-`))
      .map((entry) => join(entry.parentPath, entry.name))
      .filter((path) => path.startsWith(`${tmp}/`) || /\.(sock|tmp)$|\/(screens|claims)\//.test(path));
    if (left.length > 0) throw new Fault("leftovers", left.join(", "));
  }

  async #json(...args) {
    return JSON.parse(await this.#computer.run(...args, "--json"));
  }

  async #eventually(findFault) {
    const deadline = Date.now() + this.#patience;
    for (let pause = FIRST_PAUSE_MS; ; pause = Math.min(2 * pause, LONGEST_PAUSE_MS)) {
      const isLate = Date.now() > deadline;
      const fault = await findFault();
      if (!fault) return;
      if (isLate) throw fault;
      await sleep(pause);
    }
  }
}
