export const LAYOUT = {
  tab: "Layout",
  question: "Where do the filters go?",
  options: [{ label: "Sidebar", description: "Always in view" }, { label: "Top bar" }],
};
export const EXTRAS = { tab: "Extras", question: "Which extras?", multiSelect: true, options: ["Dark", "PDF", "Sync"] };
export const NAME = { tab: "Name", question: "What is it called?" };
export const THREE = { questions: [LAYOUT, EXTRAS, NAME] };
