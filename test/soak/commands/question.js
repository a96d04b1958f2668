import { startCommand } from "../../cli/command.js";

const inCall = (printed) => JSON.parse(printed).answers[0].custom;
const bare = (printed) => printed.replace(/\n$/, "");

/** For each kind of asker: its command, how its answer is read, and whether running it again finds the draft. */
export const ASKERS = {
  ask: { args: () => ["ask"], read: inCall },
  "ask --key": { args: ({ number }) => ["ask", "--key", `key-${number}`], read: inCall, resumes: true },
  input: { args: ({ text }) => ["input", text], read: bare, resumes: true },
  confirm: { args: ({ text }) => ["confirm", text], read: bare },
  host: { read: inCall, resumes: true },
};

/** One question of the soak: its asker's latest run, and what the person has done to it. The judge reads the fields. */
export class Question {
  /** All that the person has typed. */
  draft = "";
  /** What the person submitted. */
  sent;
  /** Something was killed while the answer was on its way, so the answer may or may not have left its screen. */
  isStruck = false;
  /** How often it was answered before this run. */
  earlierAnswers = 0;
  /** `{host, pid, isKilled, hasNobody, printed(), exit: {code, stderr}}` */
  run;

  constructor(number, kind) {
    Object.assign(this, { number, kind, text: `Question ${number}?` });
  }

  get isRunning() {
    return !this.run.exit && !this.run.isKilled;
  }

  /** What its asker has printed, or undefined. An interrupted `ask` prints a result too, which is no answer. */
  get answer() {
    const printed = this.run.printed();
    return printed === "" || printed.includes('"interrupted":true') ? undefined : ASKERS[this.kind].read(printed);
  }

  /** `host` is the asker itself, or else the command's parent. */
  ask(computer, host) {
    const run = { host, hasNobody: !host && !computer.takesQuestions };
    this.run = Object.assign(run, this.kind === "host" ? this.#askAsHost(run) : this.#start(computer, run));
  }

  #start({ scratch }, run) {
    const input = JSON.stringify({ question: this.text });
    const env = run.host && { ASK_SIDECAR_SOCKET: run.host.socket };
    const { pid, stdout, exited } = startCommand(scratch, ASKERS[this.kind].args(this), { input, env });
    exited.then((exit) => Object.assign(run, { exit }));
    return { pid, printed: stdout };
  }

  #askAsHost(run) {
    const [{ host }, key] = [run, `key-${this.number}`];
    let printed = "";
    host
      .ask({ question: this.text }, { key, shownAs: { name: "host", cwd: host.scratch.cwd } })
      .then(({ text }) => {
        printed = text;
        return run.isKilled || host.request("ask/ack", { key });
      })
      .then(
        () => Object.assign(run, { exit: { code: 0 } }),
        (error) => Object.assign(run, { exit: { code: 1, stderr: error.message } }),
      );
    return { printed: () => printed };
  }
}
