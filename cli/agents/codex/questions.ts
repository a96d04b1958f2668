// The questions of Codex's own tool, request_user_input, and the answers as Codex takes them. Pure.
import type { AnsweredWait } from "../../../client/waits/report-wait.ts";
import { fieldsIn, recordsIn, stringIn } from "../../../protocol/plain-data.ts";
import type { Answer, Image } from "../../../protocol/schemas/details.ts";
import { imageLines } from "../own-questions/answers.ts";

interface CodexQuestion {
  id: string;
  question: string;
  header: string | undefined;
  secret: boolean;
  options: { label: string; description: string | undefined }[];
}

function questionIn({ id, question, header, isSecret, options }: Record<string, unknown>): CodexQuestion | undefined {
  const listed = recordsIn(options);
  const labelled = listed.flatMap(({ label, description }) =>
    typeof label === "string" ? { label, description: stringIn(description) } : [],
  );
  if (typeof id !== "string" || typeof question !== "string" || labelled.length < listed.length) return undefined;
  return { id, question, header: stringIn(header), secret: isSecret === true, options: labelled };
}

/** Codex's own dialog sends a note as one more answer, with this mark. */
const asNotes = (texts: (string | undefined)[], images?: Image[]): string[] =>
  [...texts, ...imageLines(images)].flatMap((text) => (text ? `user_note: ${text}` : []));

/** Looks up Codex's labels by position, since our screens may have reworded a label. */
function linesOf(answer: Answer, { options }: CodexQuestion, typed: string | undefined): string[] {
  const labels = answer.options.map(({ number, label }) => options[number - 1]?.label ?? label);
  const notes = asNotes([...answer.options.map(({ note }) => note), answer.customNote], answer.images);
  return [...labels, ...(typed ? [typed] : []), ...notes];
}

export function answersFor(questions: CodexQuestion[], { text, details }: AnsweredWait): object {
  // `details` has a mask in place of a secret. The text for a model has the secret itself.
  const unmasked = recordsIn(fieldsIn(JSON.parse(text)).answers);
  const closing = asNotes([details.message && `On the questions as a whole: ${details.message}`], details.images);
  const answers = questions.map((question, at) => {
    const given = details.answers[at];
    const typed = stringIn(unmasked.find(({ tab }) => tab === given?.tab)?.custom);
    const lines = given ? linesOf(given, question, typed) : [];
    return [question.id, { answers: at === questions.length - 1 ? [...lines, ...closing] : lines }];
  });
  return { answers: Object.fromEntries(answers) };
}

/** Undefined if the questions have a shape that we do not know. */
export function questionsIn(given: unknown): CodexQuestion[] | undefined {
  const questions = recordsIn(given).map(questionIn);
  return questions.length > 0 && questions.every((question) => question !== undefined) ? questions : undefined;
}
