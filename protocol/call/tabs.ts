import { appearance } from "./labels.ts";

type Tabbed<Question> = Omit<Question, "question" | "tab"> & { question: string; tab: string };

/** Gives each question a tab of its own. A made-up tab never takes a name that the model chose. */
export function withUniqueTabs<Question extends { question: string; tab?: string }>(
  questions: Question[],
): Tabbed<Question>[] {
  const looks = questions.map(({ tab }) => tab && appearance(tab));
  const taken = new Set(looks);
  return questions.map(({ question, tab, ...rest }, index) => {
    if (tab !== undefined && looks.indexOf(looks[index]) === index) return { question, tab, ...rest };
    const base = tab ?? `Q${index + 1}`;
    let name = base;
    for (let number = 2; taken.has(appearance(name)); number++) name = `${base}-${number}`;
    taken.add(appearance(name));
    return { question, tab: name, ...rest };
  });
}
